//! `faildna shell` in real shells, each with a user's own prompt hook.

use serde_json::json;

use super::{attempts, break_it, decide, record, shop, verdicts};
use crate::{
    need,
    support::{SYMPTOMS, Sandbox, incident, terminal::Terminal, tools},
};

/// Each sets a prompt with the last status in it, logs that status from a hook, and has an alias.
const SET_UPS: [(&str, &str, &str); 4] = [
    (
        "bash",
        ".bashrc",
        "HISTCONTROL=ignoreboth\nalias mend='ops mend'\nown() { s=$?; echo $s >>~/hook; PS1=\"own:$s% \"; }\nPROMPT_COMMAND='own;'",
    ),
    (
        "bash",
        ".bashrc",
        "alias mend='ops mend'\ntrap : DEBUG\nown() { s=$?; echo $s >>~/hook; PS1=\"own:$s% \"; }\nPROMPT_COMMAND=(own 'history -a; history -c; history -r')",
    ),
    (
        "zsh",
        ".zshrc",
        "setopt hist_reduce_blanks\nalias mend='ops mend'\nprecmd() { local s=$?; echo $s >>~/hook; PS1=\"own:$s%% \"; }",
    ),
    (
        "fish",
        ".config/fish/config.fish",
        "alias mend='ops mend'\nfunction fish_prompt; printf 'own:%s%% ' $status; end\nfunction own --on-event fish_postexec; echo $status >>~/hook; end",
    ),
];

fn with_shell((name, file, set_up): (&str, &str, &str)) -> Result<Sandbox, String> {
    let mut sandbox = shop("");
    sandbox.set("SHELL", tools::on_path(name)?.display()).set("LANG", "C.UTF-8");
    sandbox.write(&format!("home/{file}"), format!("{set_up}\n"));
    // Without it, fish starts a search of the man pages.
    sandbox.write("home/.local/share/fish/generated_completions/.keep", "");
    Ok(sandbox)
}

trait Typing {
    fn enters(&mut self, line: &str, status: u8) -> &mut Self;
}

impl Typing for Terminal {
    #[track_caller]
    fn enters(&mut self, line: &str, status: u8) -> &mut Self {
        self.types(line).sees(&format!("own:{status}% "))
    }
}

fn a_night_by_hand(set_up: (&str, &str, &str)) {
    let sandbox = need!(with_shell(set_up));
    sandbox.ingest(&[incident("A", &[("restart_app", "failure")])]);
    let mut terminal = Terminal::start(&sandbox, &["shell", SYMPTOMS, "-s", "checkout"]);
    terminal.sees("Watching: grep -qx good running").sees("(faildna) own:0% ");
    terminal.enters("cat running no-such-file", 1).enters("cd . && env A=1 ops restart | cat", 0);
    assert!(
        terminal.screen.contains("AVOID restart_app failed 2026-03-01 (A)"),
        "{}",
        terminal.screen
    );
    sandbox.write("broken-hidden", "");
    terminal.enters(" ops hidden", 7).enters("ops tune --password=hunter2hunter2", 0);
    terminal.types("mend").sees("verify passes now").sees("own:0% ").types("exit");
    let screen = (terminal.sees("3 * ops mend").sees("then verify passed"))
        .answers("Which commands fixed it?", "")
        .answers("Which others were tried", "2")
        .answers("What was the cause?", "stuck worker")
        .exits(0);
    let listing = screen.rsplit_once("own:0% ").unwrap().1;
    assert!(
        !["hidden", "cat running", "hunter2"].iter().any(|word| listing.contains(word)),
        "{listing}"
    );
    assert_eq!(sandbox.read("ran"), "restart\nhidden\ntune\nmend\n");
    assert!(sandbox.read("home/hook").contains("1\n0\n7\n0\n0\n"), "{}", sandbox.read("home/hook"));
    let stored = json!([
        ["ops tune --password=[redacted]", "failure"],
        ["ops mend", "success"],
        ["restart_app", "failure"]
    ]);
    let mut all = attempts(&sandbox).as_array().unwrap().clone();
    all.sort_by_key(|one| stored.as_array().unwrap().iter().position(|wanted| wanted == one));
    assert_eq!(json!(all), stored);
}

#[test]
fn bash_with_a_prompt_command() {
    a_night_by_hand(SET_UPS[0]);
}

#[test]
fn bash_with_an_array_of_prompt_commands_and_a_shared_history() {
    a_night_by_hand(SET_UPS[1]);
}

#[test]
fn zsh_with_a_precmd() {
    a_night_by_hand(SET_UPS[2]);
}

#[test]
fn fish_with_its_own_events() {
    a_night_by_hand(SET_UPS[3]);
}

#[test]
fn ctrl_c_during_the_warning_stops_the_command() {
    for set_up in SET_UPS {
        let sandbox = need!(with_shell(set_up));
        let id = record(&sandbox, "restart_app", "failure", &[]);
        let mut terminal = Terminal::start(&sandbox, &["shell", "--incident", &id]);
        terminal.sees("own:0% ").types("ops restart").sees("Ctrl-C stops it").presses_ctrl('c');
        terminal.sees("own:").types("exit").sees("Nothing was stored").exits(0);
        assert_eq!(sandbox.read("ran"), "", "{}", set_up.0);
    }
}

#[test]
fn s_at_the_prompt_teaches_a_sequence_of_catalogue_actions() {
    let sandbox = need!(with_shell(SET_UPS[0]));
    let mut terminal = decide(&sandbox, &[]);
    terminal.answers("[s]hell", "s").sees("own:0% ").enters("ops link", 0).types("exit");
    terminal.sees("verify still fails").answers("Which commands mattered?", "n");
    terminal.answers("[s]hell", "s").sees("own:0% ").enters("ops link", 0).enters("ops restart", 0);
    // A shell that is killed does not hand the terminal back.
    (terminal.types("kill -KILL $$").answers("Which commands fixed it?", "1-2"))
        .answers("What was the cause?", "")
        .exits(0);
    break_it(&sandbox, "bad");
    assert_eq!(verdicts(&sandbox, ["restart_app", super::SEQUENCE]), ["held", "use"]);
}

#[test]
fn a_command_keeps_its_folder_and_two_actions_on_one_line_are_a_sequence() {
    for set_up in [SET_UPS[0], SET_UPS[2], SET_UPS[3]] {
        let sandbox = need!(with_shell(set_up));
        let junk = sandbox.write("cache/a.tmp", "");
        let mut terminal = Terminal::start(&sandbox, &["shell", SYMPTOMS, "-s", "checkout"]);
        terminal
            .sees("own:0% ")
            .types("cd cache")
            .types("rm ./*.tmp")
            .types("ops link; ops restart");
        (terminal.sees("verify passes now").types("exit").sees("ops link; ops restart"))
            .answers("Which commands fixed it?", "2")
            .answers("Which others were tried", "1")
            .answers("What was the cause?", "")
            .exits(0);
        let cleaned = format!("cd {} && rm ./*.tmp", junk.parent().unwrap().display());
        assert_eq!(attempts(&sandbox), json!([[cleaned, "failure"], [super::SEQUENCE, "success"]]));
        // That failure is no renamed action, so it stops no script.
        sandbox.on_outage("check", &["-a", super::SEQUENCE]).exits(0).says("rm ./*.tmp");
    }
}

#[test]
fn a_shell_needs_a_terminal() {
    shop("").run(&["shell", SYMPTOMS]).exits(2).says("faildna run");
}

#[test]
fn bash_is_still_followed_after_it_reads_its_start_up_file_again() {
    let prepending = "PS1='own:$?% '\nPROMPT_COMMAND=\"history -a; $PROMPT_COMMAND\"";
    for set_up in [SET_UPS[0], SET_UPS[1], ("bash", ".bashrc", prepending)] {
        let sandbox = need!(with_shell(set_up));
        sandbox.write("broken-link", "");
        let mut terminal = Terminal::start(&sandbox, &["shell", SYMPTOMS, "-s", "checkout"]);
        terminal.sees("(faildna) own:0% ").enters("ops tune", 0).enters("source ~/.bashrc", 0);
        terminal.enters("ops link", 7).types("ops mend").sees("verify passes now");
        terminal.sees("(faildna) own:0% ").types("exit");
        (terminal.sees("exit 7").answers("Which commands fixed it?", ""))
            .answers("Which others were tried", "")
            .answers("What was the cause?", "")
            .exits(0);
        assert_eq!(attempts(&sandbox), json!([["ops mend", "success"]]));
    }
}

#[test]
fn a_shell_that_has_lost_its_hooks_says_so_and_credits_nothing() {
    let sandbox = need!(with_shell(("bash", ".bashrc", "PS0= PROMPT_COMMAND= PS1='own:$?% '")));
    let mut terminal = Terminal::start(&sandbox, &["shell", SYMPTOMS, "-s", "checkout"]);
    terminal.sees("(faildna) own:0% ").enters("ops tune", 0).enters("source ~/.bashrc", 0);
    let screen = (terminal.enters("ops mend", 0).types("exit").sees("nothing was seen after"))
        .answers("Which commands fixed it?", "")
        .exits(0);
    assert_eq!(attempts(&sandbox), json!([]), "{screen}");
}
