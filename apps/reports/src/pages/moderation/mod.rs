//! The moderation page. It holds no data: its script asks the server's API for all that it shows.

/// The whole page, with `{nonce}` for the server to fill in.
pub const PAGE: &str = concat!(
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<title>Setpiece moderation</title>\n<link rel=\"icon\" href=\"data:,\">\n",
    "<style nonce=\"{nonce}\">\n",
    include_str!("../colours.css"),
    include_str!("../paper.css"),
    include_str!("page.css"),
    "</style>\n",
    include_str!("page.html"),
    "<script nonce=\"{nonce}\">\n",
    include_str!("page.js"),
    "</script>\n",
);
