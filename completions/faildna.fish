# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_faildna_global_optspecs
    string join \n json config= h/help V/version
end

function __fish_faildna_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_faildna_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_faildna_using_subcommand
    set -l cmd (__fish_faildna_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c faildna -n "__fish_faildna_needs_command" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_needs_command" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_needs_command" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_needs_command" -s V -l version -d 'Print version'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "decide" -d 'Show the evidence, choose, ask, run, verify and record'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "recall" -d 'Show the past incidents that match, and the verdict on each fix'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "record" -d 'Store what you did and how it went, or settle an attempt left unknown'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "check" -d 'Give the verdict on one action as an exit code, for runbooks'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "signs" -d 'Read the signs now, or say what they were at a past attempt'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "shell" -d 'Work on an incident in your own bash, zsh or fish, and keep what mattered'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "run" -d 'Run one command of your own, and record it on the open incident'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "status" -d 'Show what is open, what has been tried, and the notes: for a handover'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "note" -d 'Leave a note on an incident, for whoever comes next'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "ingest" -d 'Import postmortems, exports and records; safe to repeat'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "list" -d 'List the remembered incidents, the newest first'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "show" -d 'Show one incident, its attempts, and the lines of its report that matter'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "close" -d 'Close an incident that ended without a recorded success, or give its cause'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "report" -d 'Show what recurs, how long it takes, and which fixes are wearing out'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "promote" -d 'Turn a command that someone typed into a catalogue action'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "confirm" -d 'Check what was read from prose or reported remotely, and add what was missed'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "retract" -d 'Take an attempt out of the evidence, which lifts its avoid for good'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "merge" -d 'Join two records of one incident, such as a postmortem and the night\'s'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "forget" -d 'Erase an incident for good, here and for the team'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "export" -d 'Write the whole memory as JSON Lines, which ingest reads back'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "init" -d 'Write a starter config, fetch the model, and set up a team database'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "doctor" -d 'Check all that has to work in an outage, and say how to mend it'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "demo" -d 'See one alert with two causes, on a really broken service; keeps nothing'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "sync" -d 'Exchange everything with the team database now'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "reindex" -d 'Fetch the model, rebuild the index, and embed what lacks vectors'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "backtest" -d 'Replay your history: what would the gate have stopped, or hidden?'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "serve" -d 'Answer over HTTP, and take in alerts from monitoring systems'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "mcp" -d 'Offer recall, check, decide and record to an AI agent, over MCP'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "hook" -d 'Stop a coding agent from repeating a known failure; reads its hook call'
complete -c faildna -n "__fish_faildna_needs_command" -f -a "completions" -d 'Print the completion script for a shell'
complete -c faildna -n "__fish_faildna_using_subcommand decide" -s s -l service -d 'The service that is affected' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -s e -l env -d 'A fact about the environment, in place of its probe; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l alert -d 'An alert\'s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l pick -d 'Which of several firing alerts: its name or its number' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l incident -d 'The incident that this is part of' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l same-as -d 'This is that past incident\'s problem again, in other words' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -s a -l action -d 'Propose this action, instead of the chooser\'s' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l param -d 'A parameter of --action; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l allow -d 'What else --yes may run; all but healthy need --action' -r -f -a "review\t''
untried\t''
degraded\t''
healthy\t''"
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l override -d 'Run --action once although it is marked avoid, on the record' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l limit -d 'The most matches that --json lists' -r
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand decide" -s n -l dry-run -d 'Only advise: run nothing and store nothing'
complete -c faildna -n "__fish_faildna_using_subcommand decide" -s y -l yes -d 'Run one action that is marked use, without asking'
complete -c faildna -n "__fish_faildna_using_subcommand decide" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand decide" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand recall" -s s -l service -d 'The service that is affected' -r
complete -c faildna -n "__fish_faildna_using_subcommand recall" -s e -l env -d 'A fact about the environment, in place of its probe; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand recall" -l alert -d 'An alert\'s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand recall" -l pick -d 'Which of several firing alerts: its name or its number' -r
complete -c faildna -n "__fish_faildna_using_subcommand recall" -l incident -d 'The incident that this is part of' -r
complete -c faildna -n "__fish_faildna_using_subcommand recall" -l same-as -d 'This is that past incident\'s problem again, in other words' -r
complete -c faildna -n "__fish_faildna_using_subcommand recall" -l limit -d 'The most incidents to show; the verdicts rest on all of them' -r
complete -c faildna -n "__fish_faildna_using_subcommand recall" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand recall" -l explain -d 'Say why each incident matched'
complete -c faildna -n "__fish_faildna_using_subcommand recall" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand recall" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand record" -s s -l service -d 'The service that is affected' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -s e -l env -d 'A fact about the environment, in place of its probe; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l alert -d 'An alert\'s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand record" -l pick -d 'Which of several firing alerts: its name or its number' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l incident -d 'The incident that this is part of' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l same-as -d 'This is that past incident\'s problem again, in other words' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -s a -l action -d 'A catalogue action, or what you did in your own words' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -s o -l outcome -d 'success, failure, harmful, temporary or unknown' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l with -d 'An earlier step of the same fix: an action or an attempt; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l kind -d 'The kind of a free-text action, such as restart or rollback' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l param -d 'A parameter that the action was given; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l at -d 'When, if not just now: a time, or "2h ago". Nothing is probed then' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l note -d 'Anything that the next person should know' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l sign -d 'What a sign was before it [default: the open incident\'s last reading]' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l cause -d 'What caused the incident, in one line' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l history-file -d 'The history to read [default: each that is found]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand record" -l keep -d 'The listed commands to store, as in 2,3' -r
complete -c faildna -n "__fish_faildna_using_subcommand record" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand record" -l from-history -d 'Pick what you did from your bash, zsh, fish or atuin history'
complete -c faildna -n "__fish_faildna_using_subcommand record" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand record" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand check" -s s -l service -d 'The service that is affected' -r
complete -c faildna -n "__fish_faildna_using_subcommand check" -s e -l env -d 'A fact about the environment, in place of its probe; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand check" -l alert -d 'An alert\'s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand check" -l pick -d 'Which of several firing alerts: its name or its number' -r
complete -c faildna -n "__fish_faildna_using_subcommand check" -l incident -d 'The incident that this is part of' -r
complete -c faildna -n "__fish_faildna_using_subcommand check" -l same-as -d 'This is that past incident\'s problem again, in other words' -r
complete -c faildna -n "__fish_faildna_using_subcommand check" -s a -l action -d 'The catalogue action' -r
complete -c faildna -n "__fish_faildna_using_subcommand check" -l param -d 'A parameter of --action; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand check" -l runbook -d 'Report the failed and stale steps of a Markdown or shell runbook; its title stands in for missing symptoms' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand check" -l allow -d 'What else exits with 0' -r -f -a "review\t''
untried\t''
degraded\t''
healthy\t''"
complete -c faildna -n "__fish_faildna_using_subcommand check" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand check" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand check" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand signs" -l sign -d 'What a sign was then: yes, no or unknown; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand signs" -l reason -d 'How you know; kept on the record' -r
complete -c faildna -n "__fish_faildna_using_subcommand signs" -s s -l service -d 'The service whose signs to read' -r
complete -c faildna -n "__fish_faildna_using_subcommand signs" -s e -l env -d 'A fact about the environment, in place of its probe; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand signs" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand signs" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand signs" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand shell" -s s -l service -d 'The service that is affected' -r
complete -c faildna -n "__fish_faildna_using_subcommand shell" -s e -l env -d 'A fact about the environment, in place of its probe; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand shell" -l alert -d 'An alert\'s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand shell" -l pick -d 'Which of several firing alerts: its name or its number' -r
complete -c faildna -n "__fish_faildna_using_subcommand shell" -l incident -d 'The incident that this is part of' -r
complete -c faildna -n "__fish_faildna_using_subcommand shell" -l same-as -d 'This is that past incident\'s problem again, in other words' -r
complete -c faildna -n "__fish_faildna_using_subcommand shell" -l tell -d 'For the shell\'s hooks: the socket to pass standard input to' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand shell" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand shell" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand shell" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand run" -s s -l service -d 'The service that is affected' -r
complete -c faildna -n "__fish_faildna_using_subcommand run" -s e -l env -d 'A fact about the environment, in place of its probe; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand run" -l alert -d 'An alert\'s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand run" -l pick -d 'Which of several firing alerts: its name or its number' -r
complete -c faildna -n "__fish_faildna_using_subcommand run" -l incident -d 'The incident that this is part of' -r
complete -c faildna -n "__fish_faildna_using_subcommand run" -l same-as -d 'This is that past incident\'s problem again, in other words' -r
complete -c faildna -n "__fish_faildna_using_subcommand run" -s o -l outcome -d 'Store it with this outcome, without asking' -r
complete -c faildna -n "__fish_faildna_using_subcommand run" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand run" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand run" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand status" -s s -l service -d 'Only this service\'s' -r
complete -c faildna -n "__fish_faildna_using_subcommand status" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand status" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand status" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand note" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand note" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand note" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -s s -l service -d 'The service of the incidents that name none' -r
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -s e -l env -d 'A fact about their environment at the time; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -l map -d 'Which column or key holds a field; repeatable' -r
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -l date-order -d 'How to read 01/02/2026: dmy or mdy' -r
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -l incident -d 'Join the document to this incident; with --reread, read only it' -r
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -l extract -d 'What reads prose: rules is the quickest, and the chat model the most accurate' -r -f -a "learned\t''
rules\t''
model\t''"
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -l reread -d 'Read the stored reports again, keeping what people have confirmed or retracted'
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -s n -l dry-run -d 'Show what would be imported, and store nothing'
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -l no-embed -d 'Leave the embedding to a later `faildna reindex`'
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand ingest" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand list" -s s -l service -d 'Only this service\'s' -r
complete -c faildna -n "__fish_faildna_using_subcommand list" -l since -d 'Only those since a date, or since how long ago, as in 7d' -r
complete -c faildna -n "__fish_faildna_using_subcommand list" -l limit -d 'The most to list [default: 50 on a terminal, else all]' -r
complete -c faildna -n "__fish_faildna_using_subcommand list" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand list" -l open -d 'Only those still open'
complete -c faildna -n "__fish_faildna_using_subcommand list" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand list" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand show" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand show" -l story -d 'Print its whole report, as it was imported'
complete -c faildna -n "__fish_faildna_using_subcommand show" -l markdown -d 'Draft its postmortem, which ingest reads back as this incident'
complete -c faildna -n "__fish_faildna_using_subcommand show" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand show" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand close" -l cause -d 'What caused it, in one line; with "" nothing is asked' -r
complete -c faildna -n "__fish_faildna_using_subcommand close" -l same-as -d 'It was that incident\'s problem again; its wording matches that from now on' -r
complete -c faildna -n "__fish_faildna_using_subcommand close" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand close" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand close" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand report" -l since -d 'The start of the period: a date, or how long ago' -r
complete -c faildna -n "__fish_faildna_using_subcommand report" -s s -l service -d 'Only this service\'s' -r
complete -c faildna -n "__fish_faildna_using_subcommand report" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand report" -l markdown -d 'Print it as Markdown'
complete -c faildna -n "__fish_faildna_using_subcommand report" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand report" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand promote" -l name -d 'The action\'s name [default: from its command]' -r
complete -c faildna -n "__fish_faildna_using_subcommand promote" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand promote" -s y -l yes -d 'Add it without asking'
complete -c faildna -n "__fish_faildna_using_subcommand promote" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand promote" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -s o -l outcome -d 'Correct the outcome' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -s a -l action -d 'Link to this catalogue action; for an added one, any words will do' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l kind -d 'Correct the kind' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l reason -d 'Why it is corrected or rejected; kept on the record' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l incident -d 'Only this incident\'s attempts' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l add-fix -d 'Add a fix that was missed: its line\'s number in --list, or some of its words' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l add-failure -d 'Add a failure that was missed, likewise' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l symptoms -d 'What was seen first; the incident is matched by this from now on' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l cause -d 'What caused the incident, in one line' -r
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l reject -d 'It was misread: retract it'
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l list -d 'Only list what is unconfirmed, failures first; with --incident, its lines too'
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -s y -l yes -d 'Accept all that is unconfirmed, as it stands'
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand confirm" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand retract" -l same-as -d 'Take back that the incident is the same problem as this other one' -r
complete -c faildna -n "__fish_faildna_using_subcommand retract" -l reason -d 'Why it no longer holds; kept on the record' -r
complete -c faildna -n "__fish_faildna_using_subcommand retract" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand retract" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand retract" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand merge" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand merge" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand merge" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand forget" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand forget" -s y -l yes -d 'Do not ask'
complete -c faildna -n "__fish_faildna_using_subcommand forget" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand forget" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand export" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand export" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand export" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand init" -l provider -d 'Who serves the models; openai is also any compatible server' -r -f -a "qwen\t''
openai\t''
ollama\t''"
complete -c faildna -n "__fish_faildna_using_subcommand init" -l region -d 'Where your Qwen key is from [default: singapore]' -r -f -a "singapore\t''
beijing\t''
virginia\t''"
complete -c faildna -n "__fish_faildna_using_subcommand init" -l base-url -d 'The server\'s address, ending in /v1' -r
complete -c faildna -n "__fish_faildna_using_subcommand init" -l model -d 'The chat model' -r
complete -c faildna -n "__fish_faildna_using_subcommand init" -l embedding-model -d 'The provider\'s embedding model' -r
complete -c faildna -n "__fish_faildna_using_subcommand init" -l catalogue -d 'Start from these example signs and actions; repeatable' -r -f -a "kubernetes\t''
systemd\t''
postgresql\t''
redis\t''"
complete -c faildna -n "__fish_faildna_using_subcommand init" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand init" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand init" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand doctor" -l wait-for -d 'For faildna itself: only wait until Ollama has loaded this section\'s model' -r
complete -c faildna -n "__fish_faildna_using_subcommand doctor" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand doctor" -l remove-secrets -d 'First erase the secrets that an earlier version stored, here and for the team'
complete -c faildna -n "__fish_faildna_using_subcommand doctor" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand doctor" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand demo" -l call -d 'The demo\'s own actions and checks: one request to its service' -r
complete -c faildna -n "__fish_faildna_using_subcommand demo" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand demo" -s y -l yes -d 'Answer the prompts itself, as it does without a terminal'
complete -c faildna -n "__fish_faildna_using_subcommand demo" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand demo" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand sync" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand sync" -l personal -d 'Also upload this machine\'s personal memory to the team'
complete -c faildna -n "__fish_faildna_using_subcommand sync" -l adopt -d 'Upload the mirror to a new database at the old one\'s address'
complete -c faildna -n "__fish_faildna_using_subcommand sync" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand sync" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand reindex" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand reindex" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand reindex" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand backtest" -l limit -d 'The most attempts to list under each heading [default: 10 on a terminal, else all]; --json lists all' -r
complete -c faildna -n "__fish_faildna_using_subcommand backtest" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand backtest" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand backtest" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand serve" -l listen -d 'Where to listen; port 0 takes a free one [default: 127.0.0.1:8790]' -r
complete -c faildna -n "__fish_faildna_using_subcommand serve" -l host -d 'The host part of the address alone' -r
complete -c faildna -n "__fish_faildna_using_subcommand serve" -l port -d 'The port alone' -r
complete -c faildna -n "__fish_faildna_using_subcommand serve" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand serve" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand serve" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand mcp" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand mcp" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand mcp" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand hook" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand hook" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand hook" -s h -l help -d 'Print help'
complete -c faildna -n "__fish_faildna_using_subcommand completions" -l write-all -d 'Write completions/ and man/ into this folder, for packagers' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand completions" -l config -d 'The config file [default: FAILDNA_CONFIG, else the user\'s]' -r -F
complete -c faildna -n "__fish_faildna_using_subcommand completions" -l json -d 'Print the result as JSON'
complete -c faildna -n "__fish_faildna_using_subcommand completions" -s h -l help -d 'Print help'
