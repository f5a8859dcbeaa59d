//! Who a player is: an Ed25519 key pair, and the proof of it that opens each connection.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Name, hex};

/// Starts what is signed, so that the signature means nothing anywhere else.
const PURPOSE: &[u8] = b"setpiece hello\0";

/// A player's public key, by which every server knows them. It displays as 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerKey([u8; 32]);

/// The text is not a [`PlayerKey`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a player's key is 64 hexadecimal digits")]
#[non_exhaustive]
pub struct KeyError;

/// A player's private key. Whoever holds it is that player.
#[derive(Clone)]
pub struct PlayerSecret {
    pair: Arc<Ed25519KeyPair>,
    key: PlayerKey,
}

/// A secret that only the two ends of one TLS session share.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChannelBinding(pub [u8; 32]);

/// A name and a key, signed for one connection.
///
/// The signature covers the connection's [`ChannelBinding`], so it is worthless on any other: it can be
/// neither replayed later nor relayed by a dishonest server to an honest one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Introduction {
    #[doc(hidden)]
    pub name: Name,
    #[doc(hidden)]
    pub key: PlayerKey,
    #[doc(hidden)]
    pub guest: bool,
    signature: [[u8; 32]; 2],
}

impl PlayerKey {
    /// The key as Ed25519 encodes it.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl PlayerSecret {
    /// The key pair that grows from this seed, which must be random and kept private.
    #[expect(clippy::expect_used, reason = "ring refuses only a seed of another length")]
    pub fn from_seed(seed: [u8; 32]) -> Self {
        let pair = Ed25519KeyPair::from_seed_unchecked(&seed).expect("a seed is 32 bytes");
        let mut key = PlayerKey([0; 32]);
        key.0.copy_from_slice(pair.public_key().as_ref());
        Self { pair: Arc::new(pair), key }
    }

    /// The public half.
    pub fn key(&self) -> PlayerKey {
        self.key
    }
}

impl Introduction {
    /// For a player who keeps their key.
    pub fn new(name: Name, secret: &PlayerSecret, binding: ChannelBinding) -> Self {
        Self::sign(name, secret, binding, false)
    }

    /// For a key that will be thrown away, so the server need keep no name or profile for it.
    pub fn guest(name: Name, secret: &PlayerSecret, binding: ChannelBinding) -> Self {
        Self::sign(name, secret, binding, true)
    }

    /// Whether the key's holder made this for the connection that has this binding.
    #[doc(hidden)]
    pub fn is_proved(&self, binding: ChannelBinding) -> bool {
        let key = UnparsedPublicKey::new(&ED25519, self.key.0);
        key.verify(&self.signed(binding), self.signature.as_flattened()).is_ok()
    }

    fn sign(name: Name, secret: &PlayerSecret, binding: ChannelBinding, guest: bool) -> Self {
        let mut this = Self { name, key: secret.key, guest, signature: [[0; 32]; 2] };
        let signature = secret.pair.sign(&this.signed(binding));
        this.signature.as_flattened_mut().copy_from_slice(signature.as_ref());
        this
    }

    fn signed(&self, binding: ChannelBinding) -> Vec<u8> {
        [PURPOSE, &binding.0, &[self.guest.into()], self.name.as_str().as_bytes()].concat()
    }
}

impl From<[u8; 32]> for PlayerKey {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl FromStr for PlayerKey {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        hex::read(text.trim()).map(Self).ok_or(KeyError)
    }
}

impl fmt::Display for PlayerKey {
    /// A precision shortens it: `{key:.8}`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::write(&self.0))
    }
}

impl fmt::Debug for PlayerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PlayerKey({self})")
    }
}

impl fmt::Debug for PlayerSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PlayerSecret(of {})", self.key)
    }
}

impl Serialize for PlayerKey {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() { to.collect_str(self) } else { self.0.serialize(to) }
    }
}

impl<'a> Deserialize<'a> for PlayerKey {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
        } else {
            Deserialize::deserialize(from).map(Self)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_public_key_of_rfc_8032() {
        let seed = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
        let key = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
        let secret = PlayerSecret::from_seed(hex::read(seed).unwrap());
        assert_eq!((secret.key().to_string(), key.parse()), (key.to_owned(), Ok(secret.key())));
        assert!(!format!("{secret:?}").contains(&seed[..8]));
    }

    #[test]
    fn a_proof_holds_for_one_connection_one_name_and_one_key() {
        let (secret, here) = (PlayerSecret::from_seed([1; 32]), ChannelBinding([7; 32]));
        let honest = Introduction::new("Ada".parse().unwrap(), &secret, here);
        assert!(honest.is_proved(here) && !honest.is_proved(ChannelBinding([8; 32])));
        for altered in [
            Introduction { name: "Bea".parse().unwrap(), ..honest.clone() },
            Introduction { key: PlayerSecret::from_seed([2; 32]).key(), ..honest.clone() },
            Introduction { guest: true, ..honest.clone() },
        ] {
            assert!(!altered.is_proved(here));
        }
    }
}
