//! How much a goal, and a run's goals together, may use.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_evidence::{Problem, Result};

/// The most that may be used. A replay uses none of it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    /// On the page.
    pub actions: Option<u64>,
    /// As in `90s` or `10m`.
    pub time: Option<String>,
    /// To the model.
    pub calls: Option<u64>,
    /// In and out together. A call that begins within the budget may end beyond it.
    pub tokens: Option<u64>,
}

#[derive(Default, Clone, Copy)]
struct Amounts {
    actions: u64,
    time: Duration,
    calls: u64,
    tokens: u64,
}

pub struct Account {
    is_of_a_run: bool,
    most: Amounts,
    used: Amounts,
}

impl Budget {
    fn or(&self, usual: Amounts) -> Amounts {
        Amounts {
            actions: self.actions.unwrap_or(usual.actions),
            time: self.time.as_deref().and_then(|time| humantime::parse_duration(time).ok()).unwrap_or(usual.time),
            calls: self.calls.unwrap_or(usual.calls),
            tokens: self.tokens.unwrap_or(usual.tokens),
        }
    }
}

impl Account {
    pub fn of_run(budget: &Budget) -> Self {
        let usual = Amounts { actions: 1_000, time: Duration::from_secs(3_600), calls: 1_500, tokens: 5_000_000 };
        Self { is_of_a_run: true, most: budget.or(usual), used: Amounts::default() }
    }

    /// What the test says of its goal comes before the config.
    pub fn of_goal(budget: &Budget, actions: Option<u64>, timeout_ms: Option<u64>) -> Self {
        const SPARE_CALLS: u64 = 5;
        let actions = actions.or(budget.actions).unwrap_or(20);
        let usual = Amounts {
            actions,
            time: Duration::from_secs(300),
            calls: actions.saturating_add(SPARE_CALLS),
            tokens: 500_000,
        };
        let most = budget.or(usual);
        let time = timeout_ms.map_or(most.time, Duration::from_millis);
        Self { is_of_a_run: false, most: Amounts { actions, time, ..most }, used: Amounts::default() }
    }

    pub fn calls(&self) -> u64 {
        self.used.calls
    }

    pub fn spend(&mut self, time: Duration, tokens: u64) {
        self.used.time += time;
        self.used.tokens = self.used.tokens.saturating_add(tokens);
    }

    pub fn act(&mut self) -> Result<()> {
        self.used.actions += 1;
        self.require(self.used.actions <= self.most.actions, "actions", &self.most.actions)
    }

    /// Returns the time that the call may take.
    pub fn call(&mut self) -> Result<Duration> {
        const LONGEST_CALL: Duration = Duration::from_secs(86_400);
        let (most, used) = (self.most, self.used);
        self.require(used.time < most.time, "time", &humantime::format_duration(most.time))?;
        self.require(used.calls < most.calls, "calls", &most.calls)?;
        self.require(used.tokens < most.tokens, "tokens", &most.tokens)?;
        self.used.calls += 1;
        Ok((most.time - used.time).min(LONGEST_CALL))
    }

    fn require(&self, holds: bool, what: &str, most: &dyn std::fmt::Display) -> Result<()> {
        let (whose, setting) = match (self.is_of_a_run, what) {
            (true, _) => ("run", format!("`goals.perRun.{what}` in the config")),
            (_, "actions") => ("goal", "the goal's `maxActions`".to_owned()),
            (_, "time") => ("goal", "the goal's `timeoutMs`".to_owned()),
            _ => ("goal", format!("`goals.perGoal.{what}` in the config")),
        };
        let message = format!("The {whose}'s budget of {what} ({most}) is used up.");
        if holds {
            Ok(())
        } else {
            Err(Problem::new("budget-spent", message, format!("If it needs more, raise {setting}.")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_amount_runs_out_by_name() {
        let budget = Budget { actions: Some(9), time: Some("1m".into()), calls: Some(2), tokens: Some(100) };
        let spent = |time, tokens, calls| {
            let mut account = Account::of_goal(&budget, Some(1), None);
            account.spend(Duration::from_secs(time), tokens);
            (0..calls).map(|_| account.call()).last().unwrap().map_err(|problem| problem.message)
        };
        assert_eq!(spent(50, 99, 2), Ok(Duration::from_secs(10)));
        for (result, said) in
            [(spent(60, 0, 1), "time (1m)"), (spent(0, 100, 1), "tokens (100)"), (spent(0, 0, 3), "calls (2)")]
        {
            assert!(result.as_ref().unwrap_err().contains(said), "{result:?}");
        }
        let mut account = Account::of_goal(&budget, Some(1), None);
        assert!(account.act().is_ok() && account.act().unwrap_err().help.contains("maxActions"));
    }
}
