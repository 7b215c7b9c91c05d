
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'faildna' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'faildna'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'faildna' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('decide', 'decide', [CompletionResultType]::ParameterValue, 'Show the evidence, choose, ask, run, verify and record')
            [CompletionResult]::new('recall', 'recall', [CompletionResultType]::ParameterValue, 'Show the past incidents that match, and the verdict on each fix')
            [CompletionResult]::new('record', 'record', [CompletionResultType]::ParameterValue, 'Store what you did and how it went, or settle an attempt left unknown')
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Give the verdict on one action as an exit code, for runbooks')
            [CompletionResult]::new('signs', 'signs', [CompletionResultType]::ParameterValue, 'Read the signs now, or say what they were at a past attempt')
            [CompletionResult]::new('shell', 'shell', [CompletionResultType]::ParameterValue, 'Work on an incident in your own bash, zsh or fish, and keep what mattered')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Run one command of your own, and record it on the open incident')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show what is open, what has been tried, and the notes: for a handover')
            [CompletionResult]::new('note', 'note', [CompletionResultType]::ParameterValue, 'Leave a note on an incident, for whoever comes next')
            [CompletionResult]::new('ingest', 'ingest', [CompletionResultType]::ParameterValue, 'Import postmortems, exports and records; safe to repeat')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the remembered incidents, the newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show one incident, its attempts, and the lines of its report that matter')
            [CompletionResult]::new('close', 'close', [CompletionResultType]::ParameterValue, 'Close an incident that ended without a recorded success, or give its cause')
            [CompletionResult]::new('report', 'report', [CompletionResultType]::ParameterValue, 'Show what recurs, how long it takes, and which fixes are wearing out')
            [CompletionResult]::new('promote', 'promote', [CompletionResultType]::ParameterValue, 'Turn a command that someone typed into a catalogue action')
            [CompletionResult]::new('confirm', 'confirm', [CompletionResultType]::ParameterValue, 'Check what was read from prose or reported remotely, and add what was missed')
            [CompletionResult]::new('retract', 'retract', [CompletionResultType]::ParameterValue, 'Take an attempt out of the evidence, which lifts its avoid for good')
            [CompletionResult]::new('merge', 'merge', [CompletionResultType]::ParameterValue, 'Join two records of one incident, such as a postmortem and the night''s')
            [CompletionResult]::new('forget', 'forget', [CompletionResultType]::ParameterValue, 'Erase an incident for good, here and for the team')
            [CompletionResult]::new('export', 'export', [CompletionResultType]::ParameterValue, 'Write the whole memory as JSON Lines, which ingest reads back')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Write a starter config, fetch the model, and set up a team database')
            [CompletionResult]::new('doctor', 'doctor', [CompletionResultType]::ParameterValue, 'Check all that has to work in an outage, and say how to mend it')
            [CompletionResult]::new('demo', 'demo', [CompletionResultType]::ParameterValue, 'See one alert with two causes, on a really broken service; keeps nothing')
            [CompletionResult]::new('sync', 'sync', [CompletionResultType]::ParameterValue, 'Exchange everything with the team database now')
            [CompletionResult]::new('reindex', 'reindex', [CompletionResultType]::ParameterValue, 'Fetch the model, rebuild the index, and embed what lacks vectors')
            [CompletionResult]::new('backtest', 'backtest', [CompletionResultType]::ParameterValue, 'Replay your history: what would the gate have stopped, or hidden?')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Answer over HTTP, and take in alerts from monitoring systems')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'Offer recall, check, decide and record to an AI agent, over MCP')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Stop a coding agent from repeating a known failure; reads its hook call')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            break
        }
        'faildna;decide' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--alert', '--alert', [CompletionResultType]::ParameterName, 'An alert''s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input')
            [CompletionResult]::new('--pick', '--pick', [CompletionResultType]::ParameterName, 'Which of several firing alerts: its name or its number')
            [CompletionResult]::new('--incident', '--incident', [CompletionResultType]::ParameterName, 'The incident that this is part of')
            [CompletionResult]::new('--same-as', '--same-as', [CompletionResultType]::ParameterName, 'This is that past incident''s problem again, in other words')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'Propose this action, instead of the chooser''s')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'Propose this action, instead of the chooser''s')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'A parameter of --action; repeatable')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'What else --yes may run; all but healthy need --action')
            [CompletionResult]::new('--override', '--override', [CompletionResultType]::ParameterName, 'Run --action once although it is marked avoid, on the record')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most matches that --json lists')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Only advise: run nothing and store nothing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Only advise: run nothing and store nothing')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Run one action that is marked use, without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Run one action that is marked use, without asking')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;recall' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--alert', '--alert', [CompletionResultType]::ParameterName, 'An alert''s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input')
            [CompletionResult]::new('--pick', '--pick', [CompletionResultType]::ParameterName, 'Which of several firing alerts: its name or its number')
            [CompletionResult]::new('--incident', '--incident', [CompletionResultType]::ParameterName, 'The incident that this is part of')
            [CompletionResult]::new('--same-as', '--same-as', [CompletionResultType]::ParameterName, 'This is that past incident''s problem again, in other words')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most incidents to show; the verdicts rest on all of them')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say why each incident matched')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;record' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--alert', '--alert', [CompletionResultType]::ParameterName, 'An alert''s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input')
            [CompletionResult]::new('--pick', '--pick', [CompletionResultType]::ParameterName, 'Which of several firing alerts: its name or its number')
            [CompletionResult]::new('--incident', '--incident', [CompletionResultType]::ParameterName, 'The incident that this is part of')
            [CompletionResult]::new('--same-as', '--same-as', [CompletionResultType]::ParameterName, 'This is that past incident''s problem again, in other words')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'A catalogue action, or what you did in your own words')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'A catalogue action, or what you did in your own words')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'success, failure, harmful, temporary or unknown')
            [CompletionResult]::new('--outcome', '--outcome', [CompletionResultType]::ParameterName, 'success, failure, harmful, temporary or unknown')
            [CompletionResult]::new('--with', '--with', [CompletionResultType]::ParameterName, 'An earlier step of the same fix: an action or an attempt; repeatable')
            [CompletionResult]::new('--kind', '--kind', [CompletionResultType]::ParameterName, 'The kind of a free-text action, such as restart or rollback')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'A parameter that the action was given; repeatable')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'When, if not just now: a time, or "2h ago". Nothing is probed then')
            [CompletionResult]::new('--note', '--note', [CompletionResultType]::ParameterName, 'Anything that the next person should know')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'What a sign was before it [default: the open incident''s last reading]')
            [CompletionResult]::new('--cause', '--cause', [CompletionResultType]::ParameterName, 'What caused the incident, in one line')
            [CompletionResult]::new('--history-file', '--history-file', [CompletionResultType]::ParameterName, 'The history to read [default: each that is found]')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'The listed commands to store, as in 2,3')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--from-history', '--from-history', [CompletionResultType]::ParameterName, 'Pick what you did from your bash, zsh, fish or atuin history')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;check' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--alert', '--alert', [CompletionResultType]::ParameterName, 'An alert''s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input')
            [CompletionResult]::new('--pick', '--pick', [CompletionResultType]::ParameterName, 'Which of several firing alerts: its name or its number')
            [CompletionResult]::new('--incident', '--incident', [CompletionResultType]::ParameterName, 'The incident that this is part of')
            [CompletionResult]::new('--same-as', '--same-as', [CompletionResultType]::ParameterName, 'This is that past incident''s problem again, in other words')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The catalogue action')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'The catalogue action')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'A parameter of --action; repeatable')
            [CompletionResult]::new('--runbook', '--runbook', [CompletionResultType]::ParameterName, 'Report the failed and stale steps of a Markdown or shell runbook; its title stands in for missing symptoms')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'What else exits with 0')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;signs' {
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'What a sign was then: yes, no or unknown; repeatable')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'How you know; kept on the record')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The service whose signs to read')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'The service whose signs to read')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;shell' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--alert', '--alert', [CompletionResultType]::ParameterName, 'An alert''s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input')
            [CompletionResult]::new('--pick', '--pick', [CompletionResultType]::ParameterName, 'Which of several firing alerts: its name or its number')
            [CompletionResult]::new('--incident', '--incident', [CompletionResultType]::ParameterName, 'The incident that this is part of')
            [CompletionResult]::new('--same-as', '--same-as', [CompletionResultType]::ParameterName, 'This is that past incident''s problem again, in other words')
            [CompletionResult]::new('--tell', '--tell', [CompletionResultType]::ParameterName, 'For the shell''s hooks: the socket to pass standard input to')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;run' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'The service that is affected')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A fact about the environment, in place of its probe; repeatable')
            [CompletionResult]::new('--alert', '--alert', [CompletionResultType]::ParameterName, 'An alert''s JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input')
            [CompletionResult]::new('--pick', '--pick', [CompletionResultType]::ParameterName, 'Which of several firing alerts: its name or its number')
            [CompletionResult]::new('--incident', '--incident', [CompletionResultType]::ParameterName, 'The incident that this is part of')
            [CompletionResult]::new('--same-as', '--same-as', [CompletionResultType]::ParameterName, 'This is that past incident''s problem again, in other words')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Store it with this outcome, without asking')
            [CompletionResult]::new('--outcome', '--outcome', [CompletionResultType]::ParameterName, 'Store it with this outcome, without asking')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;status' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Only this service''s')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'Only this service''s')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;note' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;ingest' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The service of the incidents that name none')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'The service of the incidents that name none')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'A fact about their environment at the time; repeatable')
            [CompletionResult]::new('--env', '--env', [CompletionResultType]::ParameterName, 'A fact about their environment at the time; repeatable')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Which column or key holds a field; repeatable')
            [CompletionResult]::new('--date-order', '--date-order', [CompletionResultType]::ParameterName, 'How to read 01/02/2026: dmy or mdy')
            [CompletionResult]::new('--incident', '--incident', [CompletionResultType]::ParameterName, 'Join the document to this incident; with --reread, read only it')
            [CompletionResult]::new('--extract', '--extract', [CompletionResultType]::ParameterName, 'What reads prose: rules is the quickest, and the chat model the most accurate')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--reread', '--reread', [CompletionResultType]::ParameterName, 'Read the stored reports again, keeping what people have confirmed or retracted')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Show what would be imported, and store nothing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show what would be imported, and store nothing')
            [CompletionResult]::new('--no-embed', '--no-embed', [CompletionResultType]::ParameterName, 'Leave the embedding to a later `faildna reindex`')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;list' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Only this service''s')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'Only this service''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those since a date, or since how long ago, as in 7d')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most to list [default: 50 on a terminal, else all]')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--open', '--open', [CompletionResultType]::ParameterName, 'Only those still open')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;show' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--story', '--story', [CompletionResultType]::ParameterName, 'Print its whole report, as it was imported')
            [CompletionResult]::new('--markdown', '--markdown', [CompletionResultType]::ParameterName, 'Draft its postmortem, which ingest reads back as this incident')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;close' {
            [CompletionResult]::new('--cause', '--cause', [CompletionResultType]::ParameterName, 'What caused it, in one line; with "" nothing is asked')
            [CompletionResult]::new('--same-as', '--same-as', [CompletionResultType]::ParameterName, 'It was that incident''s problem again; its wording matches that from now on')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;report' {
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'The start of the period: a date, or how long ago')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Only this service''s')
            [CompletionResult]::new('--service', '--service', [CompletionResultType]::ParameterName, 'Only this service''s')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--markdown', '--markdown', [CompletionResultType]::ParameterName, 'Print it as Markdown')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;promote' {
            [CompletionResult]::new('--name', '--name', [CompletionResultType]::ParameterName, 'The action''s name [default: from its command]')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Add it without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Add it without asking')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;confirm' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Correct the outcome')
            [CompletionResult]::new('--outcome', '--outcome', [CompletionResultType]::ParameterName, 'Correct the outcome')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'Link to this catalogue action; for an added one, any words will do')
            [CompletionResult]::new('--action', '--action', [CompletionResultType]::ParameterName, 'Link to this catalogue action; for an added one, any words will do')
            [CompletionResult]::new('--kind', '--kind', [CompletionResultType]::ParameterName, 'Correct the kind')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why it is corrected or rejected; kept on the record')
            [CompletionResult]::new('--incident', '--incident', [CompletionResultType]::ParameterName, 'Only this incident''s attempts')
            [CompletionResult]::new('--add-fix', '--add-fix', [CompletionResultType]::ParameterName, 'Add a fix that was missed: its line''s number in --list, or some of its words')
            [CompletionResult]::new('--add-failure', '--add-failure', [CompletionResultType]::ParameterName, 'Add a failure that was missed, likewise')
            [CompletionResult]::new('--symptoms', '--symptoms', [CompletionResultType]::ParameterName, 'What was seen first; the incident is matched by this from now on')
            [CompletionResult]::new('--cause', '--cause', [CompletionResultType]::ParameterName, 'What caused the incident, in one line')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--reject', '--reject', [CompletionResultType]::ParameterName, 'It was misread: retract it')
            [CompletionResult]::new('--list', '--list', [CompletionResultType]::ParameterName, 'Only list what is unconfirmed, failures first; with --incident, its lines too')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Accept all that is unconfirmed, as it stands')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Accept all that is unconfirmed, as it stands')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;retract' {
            [CompletionResult]::new('--same-as', '--same-as', [CompletionResultType]::ParameterName, 'Take back that the incident is the same problem as this other one')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why it no longer holds; kept on the record')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;merge' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;forget' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Do not ask')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Do not ask')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;export' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;init' {
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'Who serves the models; openai is also any compatible server')
            [CompletionResult]::new('--region', '--region', [CompletionResultType]::ParameterName, 'Where your Qwen key is from [default: singapore]')
            [CompletionResult]::new('--base-url', '--base-url', [CompletionResultType]::ParameterName, 'The server''s address, ending in /v1')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'The chat model')
            [CompletionResult]::new('--embedding-model', '--embedding-model', [CompletionResultType]::ParameterName, 'The provider''s embedding model')
            [CompletionResult]::new('--catalogue', '--catalogue', [CompletionResultType]::ParameterName, 'Start from these example signs and actions; repeatable')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;doctor' {
            [CompletionResult]::new('--wait-for', '--wait-for', [CompletionResultType]::ParameterName, 'For faildna itself: only wait until Ollama has loaded this section''s model')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--remove-secrets', '--remove-secrets', [CompletionResultType]::ParameterName, 'First erase the secrets that an earlier version stored, here and for the team')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;demo' {
            [CompletionResult]::new('--call', '--call', [CompletionResultType]::ParameterName, 'The demo''s own actions and checks: one request to its service')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Answer the prompts itself, as it does without a terminal')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Answer the prompts itself, as it does without a terminal')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;sync' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Also upload this machine''s personal memory to the team')
            [CompletionResult]::new('--adopt', '--adopt', [CompletionResultType]::ParameterName, 'Upload the mirror to a new database at the old one''s address')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;reindex' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;backtest' {
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most attempts to list under each heading [default: 10 on a terminal, else all]; --json lists all')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;serve' {
            [CompletionResult]::new('--listen', '--listen', [CompletionResultType]::ParameterName, 'Where to listen; port 0 takes a free one [default: 127.0.0.1:8790]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The host part of the address alone')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The port alone')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;mcp' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;hook' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'faildna;completions' {
            [CompletionResult]::new('--write-all', '--write-all', [CompletionResultType]::ParameterName, 'Write completions/ and man/ into this folder, for packagers')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file [default: FAILDNA_CONFIG, else the user''s]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
