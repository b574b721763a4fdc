//! Help and completions.

use crate::run::run;

fn commands() -> Vec<String> {
    let help = run(&["--help"], "").success();
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = names.filter(|&name| name != "help").map(String::from).collect();
    assert!(commands.iter().any(|command| command == "solve"), "{help}");
    commands
}

#[test]
fn each_commands_help_has_an_example() {
    for command in commands() {
        let help = run(&[&command, "--help"], "").success();
        let (_, examples) = help.split_once("\nExample").expect(&command);
        assert!(examples.contains(&format!("tempter {command}")), "{help}");
    }
}

#[test]
fn completions_know_each_command() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&["completions", shell], "").success();
        assert!(commands().iter().all(|command| script.contains(command)), "{shell}");
    }
}
