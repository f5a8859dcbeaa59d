//! The JSON of the HTTP API, as `docs/reference/http-api.md` promises it. The server and `setpiece admin` both use
//! these types.

pub mod answers;
pub mod requests;
