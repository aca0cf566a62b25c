use std::collections::BTreeMap;

use super::{
    failure::Failure,
    flags::{ConfigurationArgs, RegistryArgs, ReleaseArgs},
    screen::{BAD, Format, GOOD, PLAIN, Screen, WARNING},
};
use crate::{
    Registry,
    tools::fleet::{
        Connection,
        explain::{Account, Cause, Member, Needed, explain},
        registration::Registration,
    },
};

/// Say why a live object is as it is, and what to do about it. It writes nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dragoman explain deploy/web -n shop --kubeconfig karmada.config
  dragoman explain rollouts.argoproj.io/api -n shop -o json")]
pub(super) struct Args {
    /// The resource template, with its kind as kubectl takes it
    #[arg(value_name = "KIND/NAME")]
    object: String,
    /// Its namespace [default: the context's]
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    release: ReleaseArgs,
    #[command(flatten)]
    configuration: ConfigurationArgs,
    /// A format for programs
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    #[command(flatten)]
    registry: RegistryArgs,
}

impl Args {
    pub fn run(self, registry: Registry, screen: &mut Screen) -> Result<(), Failure> {
        let (api, name) = (self.connection.open()?, &self.configuration.name);
        let registry = self.registry.load_or_deployed(registry, &Registration::read(&api, name)?)?;
        let object = api.reference(&self.object, self.namespace.as_deref())?;
        let account = explain(&api, &registry, name, self.release.karmada_version, object)
            .map_err(|error| Failure::Failed(error.to_string()))?;
        match self.output {
            Some(format) => screen.data(format, &account)?,
            None => show(&account, screen),
        }
        Ok(())
    }
}

fn show(account: &Account, screen: &mut Screen) {
    screen.heading(&account.object);
    for problem in &account.problems {
        let style =
            if matches!(problem.cause, Cause::Erased | Cause::Suspended | Cause::Overridden) { WARNING } else { BAD };
        let members = if problem.members.is_empty() { String::new() } else { problem.members.join(", ") + ": " };
        screen.line(style, format_args!("  {members}{}", problem.summary));
        screen.line(PLAIN, format_args!("    → {}", problem.remedy));
    }
    if account.problems.is_empty() {
        screen.line(
            GOOD,
            if account.not_seen.is_empty() { "  Nothing is wrong." } else { "  Nothing that was seen is wrong." },
        );
    }

    screen.heading("Placement");
    let how = account.scheduling.map(|how| format!(", {how}")).unwrap_or_default();
    screen.field("policy", PLAIN, [account.policy.as_deref().unwrap_or("none").to_owned() + &how]);
    screen.field("follows", PLAIN, (!account.follows.is_empty()).then(|| account.follows.join(", ")));
    let answering =
        account.interpreters.iter().map(|(operation, who)| (operation.as_str(), who.as_deref().unwrap_or("nobody")));
    screen.field("answered by", PLAIN, grouped(answering).map(|(operations, who)| format!("{who}: {operations}")));

    if !account.members.is_empty() {
        screen.heading("Members");
        show_members(&account.members, screen);
    }
    list("Dependencies", account.dependencies.iter().map(described), screen);
    list("If Karmada asked again", account.differences.iter().map(|finding| finding.sentence()), screen);
    let events = account
        .events
        .iter()
        .map(|event| format!("{} {}: {}", event.time.as_deref().unwrap_or("-"), event.reason, event.message));
    list("Past warnings and evictions", events, screen);
    list("Not seen", account.not_seen.iter().cloned(), screen);
}

fn show_members(members: &[Member], screen: &mut Screen) {
    let mut rows = vec![["MEMBER", "MODE", "SHARE", "SENT", "HAS", "HEALTH"].map(str::to_owned).to_vec()];
    for member in members {
        let [share, sent, present] =
            [member.share, member.sent, member.present].map(|count| count.map(|count| count.to_string()));
        let reason = member.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        let cells = [
            Some(member.cluster.clone()),
            member.mode.clone(),
            share,
            sent,
            present,
            Some(member.health.clone() + &reason),
        ];
        rows.push(cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".to_owned())).collect());
    }
    screen.table(2, &rows);
    let mut field = |label, style, of: fn(&Member) -> Vec<String>| {
        let lines =
            members.iter().flat_map(|member| of(member).into_iter().map(|line| (member.cluster.as_str(), line)));
        screen.field(label, style, grouped(lines).map(|(members, line)| format!("{members}: {line}")));
    };
    field("failover", PLAIN, |member| match &member.failover {
        Some(failover) => {
            vec![failover.deadline.as_ref().map_or("see above".to_owned(), |time| format!("acts by {time}"))]
        }
        None if member.health == "Unhealthy" => vec!["does nothing, since no policy asks for it here".to_owned()],
        None => Vec::new(),
    });
    field("keeps", PLAIN, |member| member.kept.iter().map(|kept| format!("{}: {}", kept.path, kept.reason)).collect());
    field("would lose", WARNING, |member| member.erased.clone().unwrap_or_default());
}

fn described(needed: &Needed) -> String {
    let arrived = (!needed.arrived.is_empty()).then(|| format!("in {}", needed.arrived.join(", ")));
    let missing = grouped(needed.missing.iter().map(|(member, why)| (member.as_str(), why)));
    let places: Vec<_> =
        arrived.into_iter().chain(missing.map(|(members, why)| format!("not in {members}: {why}"))).collect();
    format!("{}{}  {}", needed.name, if needed.optional { " (optional)" } else { "" }, places.join("; "))
}

fn list(heading: &str, lines: impl ExactSizeIterator<Item = String>, screen: &mut Screen) {
    if lines.len() > 0 {
        screen.heading(heading);
        lines.for_each(|line| screen.line(PLAIN, format_args!("  {line}")));
    }
}

/// Each value once, with the names that have it.
fn grouped<'n, T: Ord>(pairs: impl Iterator<Item = (&'n str, T)>) -> impl Iterator<Item = (String, T)> {
    let mut names: BTreeMap<T, Vec<&str>> = BTreeMap::new();
    pairs.for_each(|(name, value)| names.entry(value).or_default().push(name));
    names.into_iter().map(|(value, names)| (names.join(", "), value))
}
