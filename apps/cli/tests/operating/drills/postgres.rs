//! PostgreSQL as others deploy it: with certificates of their own making, and behind PgBouncer.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::process::{Command, Output};

use super::postgres;
use crate::deployment::{Deployment, setpiece};
use crate::player::key;

fn psql(url: &str, sql: &str) -> Output {
    Command::new("psql").args([url, "-XqAtc", sql]).output().unwrap()
}

fn ask(url: &str, sql: &str) -> String {
    let ran = psql(url, sql);
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap().trim().to_owned()
}

/// The cluster's certificate and key, which are put back when this is dropped.
struct SavedCertificate([(PathBuf, Vec<u8>); 2]);

impl SavedCertificate {
    fn keep() -> Self {
        let cluster = PathBuf::from(std::env::var("SETPIECE_TEST_CLUSTER").unwrap());
        let files = ["certificate.pem", "key.pem"].map(|name| cluster.join(name));
        Self(files.map(|path| (path.clone(), fs::read(path).unwrap())))
    }

    fn replace(&self, contents: [&[u8]; 2]) {
        postgres("stop");
        self.0.iter().zip(contents).for_each(|((path, _), bytes)| fs::write(path, bytes).unwrap());
        postgres("start");
    }
}

impl Drop for SavedCertificate {
    fn drop(&mut self) {
        self.replace([&self.0[0].1, &self.0[1].1]);
    }
}

#[tokio::test]
async fn a_certificate_named_in_sslrootcert_is_judged_as_psql_judges_it() {
    let deployment = Deployment::new();
    deployment.store().await;
    let folder = deployment.folder.path().join("my keys");
    fs::create_dir(&folder).unwrap();
    let openssl = |line: &str| {
        let ran = Command::new("openssl").current_dir(&folder).args(line.split(' ')).output();
        assert!(ran.as_ref().unwrap().status.success(), "{ran:?}");
    };
    for name in ["server", "other"] {
        openssl(&format!("genrsa -out {name}.key 2048"));
    }
    let leaf = "-CA authority -CAkey other.key -addext basicConstraints=CA:FALSE";
    for line in [
        "req -x509 -key other.key -subj /CN=authority -out authority",
        "req -x509 -key other.key -subj /CN=localhost -out impostor",
        "req -x509 -key server.key -subj /CN=localhost -out plain",
        "req -x509 -key server.key -subj /CN=elsewhere -out misnamed",
        "req -x509 -key server.key -subj /CN=localhost -addext subjectAltName=DNS:db -out overruled",
        "req -x509 -key server.key -subj /CN=db -addext subjectAltName=DNS:localhost -out aliased",
        "req -new -key server.key -subj /CN=localhost -out request",
        "x509 -req -in request -signkey server.key -out bare",
        &format!("req -x509 -key server.key -subj /CN=localhost {leaf} -out signed"),
        &format!("req -x509 -key server.key -subj /CN=elsewhere {leaf} -out signed-misnamed"),
    ] {
        openssl(line);
    }
    let read = |name: &str| fs::read(folder.join(name)).unwrap();
    let server_key = rcgen::KeyPair::from_pem(&String::from_utf8(read("server.key")).unwrap());
    let mut expired = rcgen::CertificateParams::new(["localhost".to_owned()]).unwrap();
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    fs::write(folder.join("expired"), expired.self_signed(&server_key.unwrap()).unwrap().pem())
        .unwrap();

    let (certificate, mut installed) = (SavedCertificate::keep(), "");
    let roots = folder.to_str().unwrap().replace('/', "%2F").replace(' ', "%20");
    let cases = [
        ("plain", "plain", "verify-full", true),
        ("plain", "impostor", "verify-full", false),
        ("plain", "impostor", "verify-ca", false),
        ("plain", "impostor", "require", false),
        ("bare", "bare", "verify-full", true),
        ("aliased", "aliased", "verify-full", true),
        ("overruled", "overruled", "verify-full", false),
        ("misnamed", "misnamed", "verify-full", false),
        ("misnamed", "misnamed", "verify-ca", true),
        ("misnamed", "misnamed", "require", true),
        ("expired", "expired", "verify-ca", false),
        ("signed", "authority", "verify-full", true),
        ("signed", "impostor", "verify-ca", false),
        ("signed-misnamed", "authority", "verify-ca", true),
        ("signed-misnamed", "authority", "verify-full", false),
    ];
    let local = deployment.url.replace("127.0.0.1", "localhost");
    let backup = |url: &str| {
        let to = tempfile::tempdir().unwrap();
        setpiece().args(["store", "copy", url]).arg(to.path().join("to.db")).output().unwrap()
    };
    for case @ (presented, named, mode, is_accepted) in cases {
        if std::mem::replace(&mut installed, presented) != presented {
            certificate.replace([&read(presented), &read("server.key")]);
        }
        let url = format!("{local}&sslmode={mode}&sslrootcert={roots}%2F{named}");
        for ran in [psql(&url, "SELECT 1"), backup(&url)] {
            let said = String::from_utf8_lossy(&ran.stderr);
            assert_eq!(ran.status.success(), is_accepted, "{case:?}: {said}");
            assert!(is_accepted || said.contains("certificate"), "{case:?}: {said}");
        }
    }

    // Here psql goes on, and Setpiece says why it does not.
    for end in [String::new(), format!("&sslrootcert={roots}%2Fauthority")] {
        let url = format!("{local}&sslmode=require{end}");
        let said = String::from_utf8(backup(&url).stderr).unwrap();
        assert!(psql(&url, "SELECT 1").status.success() && said.contains("unlike psql"), "{said}");
    }
}

#[tokio::test]
async fn behind_a_pooler_every_transaction_has_our_settings_and_no_other_client_does() {
    let name = format!("test_{:x}", RandomState::new().hash_one(()));
    let [direct, pooler] =
        ["POSTGRES", "POOLER"].map(|it| std::env::var(format!("SETPIECE_TEST_{it}")).unwrap());
    ask(&direct, &format!("CREATE DATABASE {name}"));
    ask(&direct, &format!("ALTER DATABASE {name} SET synchronous_commit = off"));
    ask(
        &direct,
        &format!("ALTER DATABASE {name} SET default_transaction_isolation = serializable"),
    );
    let mut deployment = Deployment::new();
    deployment.url = format!("{}/{name}", pooler.rsplit_once('/').unwrap().0);
    let server = deployment.start("north", &[]);

    // The pool has one connection, so psql and the server take turns at it.
    let names =
        "lock_timeout idle_in_transaction_session_timeout synchronous_commit transaction_isolation";
    let settings = Vec::from_iter(names.split(' ').map(|it| format!("current_setting('{it}')")));
    let settings = settings.join(" || ', ' || ");
    assert_eq!(ask(&deployment.url, &format!("SELECT {settings}")), "0, 0, off, serializable");
    for table in ["grants", "audit"] {
        ask(
            &deployment.url,
            &format!("ALTER TABLE {table} ADD seen TEXT DEFAULT {settings}; RESET ALL"),
        );
    }
    server.admin(&["grant", "order-1", &key(1), "boots"]);
    assert_eq!(server.json(&["ban", &key(8)])["stored"], true);
    let seen = ask(&deployment.url, "SELECT seen FROM grants UNION SELECT seen FROM audit");
    assert_eq!(seen, "5s, 3s, on, read committed");
    assert_eq!(ask(&deployment.url, &format!("SELECT {settings}")), "0, 0, off, serializable");

    let (user, host) = deployment.url.split_once('@').unwrap();
    let (user, password) = user.rsplit_once(':').unwrap();
    let mut backup = setpiece();
    backup.current_dir(&deployment.folder).env("PGPASSWORD", password);
    let ran = backup.args(["store", "copy", &format!("{user}@{host}"), "b.db"]).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    assert!(String::from_utf8(ran.stderr).unwrap().contains("grants.seen"));
}
