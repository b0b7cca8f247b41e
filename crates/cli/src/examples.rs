//! The examples in `--help`. Each line starts with its command.

const EXAMPLES: &str = "\
init
init requirement
doctor
doctor --profile staging
demo
run
run tests/cart.spec.ts --project=chromium --deadline 10m
run tests/test_cart.py -n 4
plan --shards 4 --out plan.json
watch tests/cart.spec.ts
status
result --wait
result --test 15f8bbdc
cancel
answer click --control 3
merge parts --out merged
history
prune --older-than 30d
verify --fresh
assess
assess --since main
accept --all
prove tests/cart.spec.ts
confirm tests/bug.spec.ts --before HEAD
heal
heal --yes
triage
scan localhost:3000 --crawl 20
inspect localhost:3000/cart
repro localhost:3000/cart --out tests/cart.spec.ts
gate --requirements requirements
defect list
approve requirement CART-1
report --open
export junit --out junit.xml
cleanup --dry-run
agent install
case new cli/version
case validate
update --check
update --yes
mcp
serve --detach
completions bash";

fn of(command: &str) -> impl Iterator<Item = &'static str> {
    EXAMPLES.lines().filter(move |line| line.split(' ').next() == Some(command))
}

pub fn with_examples(command: clap::Command) -> clap::Command {
    let lines: Vec<String> = of(command.get_name()).map(|line| format!("  truegreen {line}")).collect();
    command.after_help(format!("Examples:\n{}", lines.join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::{parse, whole_program};

    #[test]
    fn each_command_has_an_example_that_parses() {
        for command in whole_program().get_subcommands() {
            assert_ne!(of(command.get_name()).count(), 0, "{}", command.get_name());
        }
        for line in EXAMPLES.lines() {
            let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
            assert_eq!(parse(&words).err().map(|problem| problem.message), None, "{line}");
        }
    }
}
