//! Short keys, and the names of guests.

use setpiece_client::{Client, Options};

use crate::deployment::Deployment;

#[tokio::test]
async fn a_banned_guest_keeps_their_name_and_short_key_over_a_restart_but_does_not_hold_the_name() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let (invite, options) = (server.banner["Invite"].parse(), Options::new("Gus".parse().unwrap()));
    let guest = Client::connect(&invite.unwrap(), options).await.unwrap();
    let key = guest.key().to_string();
    server.admin(&["ban", &key[..12]]);
    drop(server);

    let server = deployment.start("north", &[]);
    let listed = server.json(&["bans"])["standings"][0].clone();
    for row in [listed, server.json(&["player", &key[..12]])] {
        assert_eq!([&row["key"], &row["name"], &row["known_as"]], [&key, "", "Gus"]);
    }
    for unknown in ["Gus", &key[..11]] {
        assert!(server.try_admin(&["unban", unknown]).unwrap_err().contains("no player is called"));
    }
    assert!(server.admin(&["unban", &key[..40]]).contains(&format!("Gus ({key})")));
}
