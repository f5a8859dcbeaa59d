//! Short keys, and the names of keys that hold none.

use super::ScratchDatabase;
use crate::{AuditEntry, FOREVER, StandingChange};

#[tokio::test]
async fn a_key_is_found_by_its_start_and_named_by_its_latest_entry() {
    let scratch = ScratchDatabase::new().await;
    let store = scratch.store().await;
    store.claim_name("abc1", "Ada", "ada").await.unwrap();
    let ban = StandingChange::Ban { until: FOREVER, reason: String::new() };
    for (time, target, name, change) in [
        (1, "abc1", "Ada", Some(&ban)),
        (2, "abc2", "Kicked", None),
        (3, "abd3", "Gus", None),
        (4, "abd3", "Gustav", None),
        (5, "abd3", "", Some(&ban)),
    ] {
        let (id, target, target_name) = (time.to_string(), target.into(), name.into());
        let entry = AuditEntry { id, time, target, target_name, allowed: true, ..<_>::default() };
        store.audit(&entry, change).await.unwrap();
    }

    assert_eq!(store.keys_starting("abc", 9).await.unwrap(), ["abc1", "abc2"]);
    assert_eq!(store.keys_starting("ab", 1).await.unwrap(), ["abc1"]);
    assert!(store.keys_starting("a%", 9).await.unwrap().is_empty());
    for (key, name) in [("abc2", "Kicked"), ("abd3", "Gustav"), ("ffff", "")] {
        assert_eq!(store.logged_name(key).await.unwrap(), name);
    }
    assert_eq!(store.logged_names(9).await.unwrap(), [("abd3".into(), "Gustav".into())]);
}
