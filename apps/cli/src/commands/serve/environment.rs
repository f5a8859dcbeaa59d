//! Refuses a `SETPIECE_` variable that nothing reads, since a misspelled setting would do nothing.

use anyhow::{Result, bail};

const PREFIX: &str = "SETPIECE_";
/// Read by the workflow that `setpiece new` writes, and by this project's own checks.
const OTHERS: [&str; 6] = ["CACHE", "GIT", "REV", "VERSION", "PLAY", "SOAK"];
const TESTS_PREFIX: &str = "TEST_";

/// Fails on the first variable of this process that no flag of `program` reads.
pub fn check(program: &clap::Command) -> Result<()> {
    let mut known = Vec::new();
    variables(program, &mut known);
    std::env::vars_os().try_for_each(|(name, value)| {
        let name = name.to_string_lossy();
        // Windows ignores the case of a variable's name.
        let name = if cfg!(windows) { name.to_uppercase().into() } else { name };
        check_one(&name, &value.to_string_lossy(), &known)
    })
}

/// Without their prefix.
fn variables(command: &clap::Command, found: &mut Vec<String>) {
    let names = command.get_arguments().filter_map(|flag| flag.get_env()?.to_str());
    found.extend(names.filter_map(|name| name.strip_prefix(PREFIX)).map(String::from));
    command.get_subcommands().for_each(|command| variables(command, found));
}

/// The value is never shown, since it may be a password.
fn check_one(name: &str, value: &str, known: &[String]) -> Result<()> {
    let usual = name.to_uppercase().replace('-', "_");
    let Some(rest) = usual.strip_prefix(PREFIX) else { return Ok(()) };
    let is_read = known.iter().any(|it| it == rest)
        || OTHERS.contains(&rest)
        || rest.starts_with(TESTS_PREFIX)
        || is_of_a_kubernetes_service(rest, value);
    if is_read && name == usual {
        return Ok(());
    }
    let nearest = match rest {
        "PORT" => Some("LISTEN"),
        _ => super::settings::nearest(rest, known.iter().map(String::as_str)),
    };
    match nearest {
        Some(nearest) => bail!("there is no variable {name}; did you mean {PREFIX}{nearest}?"),
        None => bail!("there is no variable {name}; unset it, or see `setpiece serve --help`"),
    }
}

/// Kubernetes gives every pod these for each service, such as `setpiece` or `setpiece-api`:
/// `SERVICE_HOST`, `SERVICE_PORT`, `SERVICE_PORT_<NAME>`, `PORT` and `PORT_<NUMBER>_<PROTOCOL>…`.
fn is_of_a_kubernetes_service(name: &str, value: &str) -> bool {
    let is_protocol = |word: &str| ["TCP", "UDP", "SCTP"].contains(&&*word.to_uppercase());
    let words: Vec<_> = name.split('_').collect();
    (0..words.len()).any(|at| match words[at..] {
        ["SERVICE", "HOST"] | ["SERVICE", "PORT", ..] => true,
        // With a plain number, it is somebody's attempt at a setting.
        ["PORT"] => value.split_once("://").is_some_and(|(scheme, _)| is_protocol(scheme)),
        ["PORT", number, protocol] | ["PORT", number, protocol, "PROTO" | "PORT" | "ADDR"] => {
            number.parse::<u16>().is_ok() && is_protocol(protocol)
        }
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn complaint(assignment: &str) -> Option<String> {
        let ((name, value), mut known) = (assignment.split_once('=').unwrap(), Vec::new());
        variables(&crate::Cli::command(), &mut known);
        check_one(name, value, &known).err().map(|error| error.to_string())
    }

    #[test]
    fn a_misspelled_variable_is_refused_with_the_nearest_name() {
        for (assignment, advice) in [
            ("SETPIECE_MEMBER_ONLY=true", "SETPIECE_MEMBERS_ONLY?"),
            ("setpiece_members_only=true", "SETPIECE_MEMBERS_ONLY?"),
            ("SETPIECE_MEMBERS-ONLY=true", "SETPIECE_MEMBERS_ONLY?"),
            ("SETPIECE_STORE_URL=hunter2", "SETPIECE_STORE?"),
            ("SETPIECE_PORT=9000", "SETPIECE_LISTEN?"),
            ("SETPIECE_HTTP_PORT=9000", "SETPIECE_HTTP?"),
            ("SETPIECE_XYZZY=hunter2", "--help`"),
        ] {
            let said = complaint(assignment).unwrap();
            assert!(said.ends_with(advice) && !said.contains("hunter2"), "{said}");
        }
    }

    #[test]
    fn those_of_other_commands_and_of_kubernetes_are_left_alone() {
        let ours = "SETPIECE=a SETPIECE_BY=a SETPIECE_NO_RECORD=1 SETPIECE_GIT=a SETPIECE_TEST_X=a";
        let linked = "SERVICE_HOST=10.0.0.1 SERVICE_PORT=8910 SERVICE_PORT_GAME_UDP=8910 \
            PORT=udp://10.0.0.1:8910 PORT_8910_UDP=udp://10.0.0.1:8910 PORT_8910_TCP_PROTO=tcp \
            PORT_8910_TCP_PORT=8910 PORT_8910_TCP_ADDR=10.0.0.1";
        let services = ["SETPIECE", "SETPIECE_API", "SETPIECE_DB_RW"].into_iter();
        let linked =
            services.flat_map(|it| linked.split(' ').map(move |end| format!("{it}_{end}")));
        for assignment in linked.chain(ours.split(' ').map(String::from)) {
            assert_eq!(complaint(&assignment), None);
        }
    }
}
