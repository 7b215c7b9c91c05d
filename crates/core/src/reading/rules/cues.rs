//! Words that say how things went.

use std::ops::Range;

use regex::Regex;

use super::senses;
use crate::{
    domain::Outcome,
    lexicon::text::{after, before, patterns},
    sorting::Sorting,
};

pub struct Cue {
    pub outcome: Outcome,
    pub span: Range<usize>,
    /// It judges a step ("did not help"), as against describing the system ("still down").
    pub is_verdict: bool,
    /// The step that it speaks of follows it: "fixed by", "recovered after".
    pub looks_ahead: bool,
}

pub const PROBLEM: &str = "(?:issues?|problems?|errors?|symptoms?|alerts?|failures?|outage|timeouts?|latency\
    |crash(?:es|ing)?|lag|load|backlog|spikes?|leak|incident|[45]\\d\\ds?|5xxs?)";
const CURE: &str = "(?:help|work|fix|resolve|solve|improve|mitigate|recover|alleviate\
    |restore|succeed|(?:clear|stop|change|address|reduce|bring)(?:e?d)? (?:it|the|any\\w*|much|things|service)\
    |do (?:anything|much|it|the trick)|make (?:a|any|much) difference\
    |ha(?:ve|ving|d) (?:an|any|the|much) (?:\\w+ )?(?:effect|impact))";
const BRIEFLY: &str = "(?:temporar(?:ily|y relief)|briefly|momentarily|short-lived\
    |for (?:only |about |around |roughly |~)*(?:a (?:while|bit|moment|time|short \\w+)\
    |(?:a few|a couple of|several|an?|\\d+|two|three|five|ten|fifteen|twenty|thirty) ?(?:seconds|min\\w*|hours?)))";

patterns! {
    WORSE = r"\b(?:(?:ma[dk]\w+|got|gets?|getting|became|grew) (?:\w+ ){0,4}(?:worse|slower)
        |worsen(?:ed|s|ing)|exacerbat(?:ed|es|ing)|backfired|aggravated|compounded the
        |(?:amplified|prolonged) the|only (?:increased|added))\b";
    BRIEF_RELIEF = format!(r"\b(?:(?:help|work|fix|resolv|recover|clear|improv|restor|mitigat
        |reliev|drop|subsid)\w*(?: \w+){{0,3}},? (?:but )?(?:only )?{BRIEFLY}
        |(?:temporarily|briefly) (?:help|work|fix|resolv|recover|clear|improv|restor|mitigat
        |reliev|alleviat|reduc)\w*|(?:temporary|brief|short-lived) (?:relief|improvement
        |recovery)|{BRIEFLY},? (?:but|before|then)
        |bought (?:us )?(?:\w+ ){{0,3}}(?:time|minutes))\b");
    RELAPSE = format!(r"\b(?:{PROBLEM} (?:\w+ ){{0,2}}(?:(?:came|comes?|crept|are|is|were
        |was) back|return(?:ed|s)?|re-?appear(?:ed|s)?|resum(?:ed|es?))
        |(?:it|they) (?:soon|quickly) (?:returned|came back)|(?:but|then|later),? (?:\w+ )?(?:it|they) (?:\w+ )?(?:came|comes?) back
        |(?:it|they) (?:came|comes?) back (?:\w+ ){{0,4}}later|re-?(?:oc)?curr?(?:ed|s)
        |(?:fail|crash|climb|leak|stall|hung|hang|slow|spik|fill|fir|ris|grow|degrad|down|broke
        |stuck|error|tim(?:ed|ing) out)\w* (?:up )?again)\b");
    /// Good news in the words of bad: "the errors did not come back".
    STAYED_AWAY = format!(r"\b(?:{PROBLEM} (?:\w+ )?(?:\w+n['’]t|not|never) (?:c[oa]me back|return(?:ed)?\b(?:[.,;]|$)
        |re-?(?:appear|(?:oc)?cur)\w*|(?:fire|happen|occur)\w* (?:again|since))
        |(?:it|this) (?:\w+ )?(?:\w+n['’]t|not|never) (?:re-?(?:oc)?cur\w*|(?:happen|occur|crash|fail)\w* (?:again|since)))");
    NO_HELP = format!(r"(?:(?:n['’]t|\b(?:did|does|was|has)nt|\bnot|\bnever|\bfail(?:ed|s)? to
        |\bneither(?: \w+){{0,8}}|\bnone of(?: \w+){{1,2}}|\bnothing|\bbarely|\bhardly)[ ](?:(?:seem|appear)\w* to[ ]
        |\w+ly |even )?(?:{CURE})(?:e?d|e?s|ing)?\b
        |\b(?:(?:no|little|without(?: any)?) (?:\w+ )?(?:effect|improvement|difference|luck
        |success|help|relief|avail|recovery|joy|better)|no (?:change|impact on the {PROBLEM})|did nothing
        |had (?:no|little) (?:\w+ )?impact|red herring
        |only (?:slightly|marginally) (?:help|improv|reduc|decreas)\w*
        |changed nothing|nothing (?:changed|happened)|unsuccessful\w*|ineffective|in vain|no dice
        |(?:not|n['’]t) (?:effective|enough|sufficient|successful)|(?:was|were|proved) (?:insufficient|incomplete))\b)");
    FAILED = r"\bfail(?:ed|s)\b";
    FAILED_TERSELY = r"[-–—:>→,(] ?(?:failed|fails)(?: too| as well)?[.!)]*$
        |\bdid ?n.?.t(?: either)?[.!)]*$|[❌✗✘][.!)]*$";
    STILL_BROKEN = format!(r"\b(?:still (?:\w+ ){{0,3}}(?:fail\w*|down|broken|stuck|crash\w*|slow
        |high|full|unavailable|unreachable|unhealthy|unresponsive|unable|not|no|tim\w+ out
        |error\w*|pending|see\w*|saw|get\w*|happen\w*|occurr\w*|present|there|elevated|degraded
        |return\w*|hang\w*|fir\w*|restart\w*|[45]\d\ds?|oom\w*|ca\w+['’]t)|persist(?:s|ed|ing)?
        |but (?:\w+ ){{1,4}}still|{PROBLEM} (?:\w+ ){{0,2}}(?:continu(?:e|es|ed)|remain(?:s|ed)?
        |stay(?:s|ed)?|unchanged)|(?:continu\w+|kept|keeps?) (?:to )?(?:fail|crash|climb|ris|grow
        |tim|error|degrad|return|com)\w*
        |(?:remain|stay)\w* (?:down|high|broken|stuck|unavailable|elevated|degraded|unhealthy
        |slow)|not (?:go away|stop|clear|drop|subside|come back up)
        |error rates? (?:climb|ros|ris|jump)\w*|same (?:\w+ )?(?:{PROBLEM}|result|behaviou?r))\b");
    CURED = format!(r"\b(?:(?:fixe[ds]|(?:re)?solve[ds]|mitigate[ds]|cure[ds]|clear(?:ed|s)
        |stop(?:ped|s)|ended|remediated|remedied|rectified|(?:seem|appear)\w* to (?:have )?(?:fix|resolv|solv)\w*
        |fixing|resolving) (?:it|this|that|things|everything
        |(?:the|our|all) (?:\w+ ){{0,2}}{PROBLEM})
        |(?:fixed|resolved|solved|mitigated|remediated|restored|recovered) (?:\w+ ){{0,4}}(?:by
        |with|via|through)|(?:fix|solution|resolution|mitigation|workaround|repair|remedy
        |what (?:\w+ )?(?:worked|helped|fixed it)) (?:was|is)
        |to (?:fix|resolve) (?:it|this|the \w+), we|did (?:the trick|it)|worked|helped|unblocked
        |had the desired effect|stopped the bleeding|got (?:\w+ ){{1,3}}(?:running|working|back)
        |(?:seem|appear)\w* to (?:work|help)|(?:was|were|proved) (?:successful|effective)
        |(?:restor(?:ed|es|ing)) (?:\w+ ){{0,2}}(?:service|access|availability|connectivity
        |functionality|traffic|operations?)|brought (?:\w+ ){{1,4}}back
        |(?:which|that|this|it) (?:\w+ly )?(?:fixed|resolved|solved|restored|mitigated))\b");
    CURED_TERSELY = r"(?:\b(?:did)|[-–—:>→,] ?(?:fixed|success|successful|succeeded|ok)
        |[✅✔✓])[.!)]*$|\((?:fixed|success)\)|^(?:fixed|solved)[.!]*$";
    RECOVERED = format!(r"\b(?:recover(?:ed|s|ing)|(?:full|see|seeing|saw|signs of) recovery
        |(?:began|begins?|start\w*) to recover
        |(?:back|return\w*) to (?:a )?(?:normal|baseline|healthy|ready|100%|zero)
        |back (?:online|up)|(?:is|are|was|were|becomes?|became|came|comes|confirmed)
        [ ](?:now |all |fully |to be )*(?:up|back|reachable|responsive|accessible|healthy|working)
        |no (?:more|further|new) {PROBLEM}|(?:completed?|ran|load|start)\w* (?:successfully|normally|fine)
        |(?:are|were) able to|end of (?:the )?{PROBLEM}|impact end(?:s|ed)|(?:reverted|went) back to (?:a )?(?:normal|healthy|ready)
        |(?:work\w*|running|processing|healthy|up|available|responsive|flowing|succeed\w*
        |accessible|green) again|(?:is|are|was|were|been|service|services
        |access) (?:\w+ )?(?:restored|resumed|fixed|healthy|stable|operational)|resolved
        |mitigated|repaired|stabili[sz](?:ed|es)|normali[sz](?:ed|es)|subsid(?:ed|es)|went away
        |error rates? (?:is |was )?(?:at|down to) (?:0|zero)
        |(?:logins|requests|jobs|checks|writes|builds|queries) succeed(?:ed)?|all[- ]clear
        |(?:operating|working|functioning|running|processing) (?:normally|as expected|correctly)
        |(?:writes|reads|traffic|processing|jobs|delivery|ingestion|operations?|service) resume[ds]
        |(?:works|working) now|(?:can now|now able to|able to \w+ again)
        |(?:start|beg[aiu]n)\w* (?:working|flowing|succeeding|draining)|caught up
        |(?:everything|things|all) (?:\w+ ){{1,2}}(?:fine|working|good|ok|well|normal)
        |(?:{PROBLEM}|error rates?) (?:\w+ )?(?:stop(?:ped|s)?|clear(?:ed|s)?|ceased?|ends|ended
        |drop(?:ped|s)?|improve[ds]|(?:de|sub)(?:creas|clin)e[ds]|went (?:back )?down|fell|disappear\w*|gone|over))\b");
    UNTIL = r"\buntil\b";
    HEDGE = r"\b(?:if|whether|hop\w+|should|would|will|might|may|could|expect\w*|ensure|in order
        |usually|normally|previously|last time|in the past|thought|to see|to check
        |verify|possible to|no longer)\b[^,;]*$";
    INNER_HEDGE = r"\b(?:should|will|would|may|might)\b";
    NEGATION = r"(?:\b(?:not|never|no|nor|without)|n['’]t) (?:\w+ ){0,2}$";
    INNER_NEGATION = r"\b(?:not|never)\b";
    /// "A few requests still failed" does not say that the step was useless.
    SOME = r"\b(?:who|some|a few|a (?:handful|small \w+) of)\b[^,;]*$";
    /// Nor does the time that a fix takes to work through.
    AFTERMATH = r"^backlog|^[\w ]+ for (?:a few|another|\w+) (?:more )?(?:seconds|minutes),? (?:while|as|then)";
    /// "We still do not know why" is no news of the system.
    pub KNOWLEDGE = r"\b(?:know\w*|why|unknown|unclear|(?:not|n['’]t) (?:\w+ )?(?:clear|sure|identif\w+|f[io]u?nd)
        |underst\w+|investigat\w+|root cause)\b";
    PARTLY = r"\b(?:partial\w*|not (?:yet )?fully|partly|slightly|somewhat|a (?:little|bit)
        |on (?:its|their) own|by (?:it|them)sel\w+|itself|themselves
        |without (?:any )?intervention)\b";
    POINTS_AHEAD = r"^(?: [\w.:%]+){0,7},? (?:after|once|when|following|as soon as|despite|by)\b
        |^ (?:with|via|through)\b";
    NAMES_THE_STEP = r"\b(?:by|with|via|through|was|is|we|until)$";
    pub CONCESSION = r"\b(?:despite|even after|in spite of|nor did|neither did)(?: [\w-]+){0,4} $
        |\b(?:neither|nor) (?:an? |the )?$";
}

/// The cues of a sentence in order. Where two overlap, the worse news wins.
pub fn find(sentence: &str) -> Vec<Cue> {
    let kinds: [(&Regex, Outcome, bool); 12] = [
        (&STAYED_AWAY, Outcome::Success, false),
        (&WORSE, Outcome::Harmful, true),
        (&NO_HELP, Outcome::Failure, true),
        (&BRIEF_RELIEF, Outcome::Temporary, true),
        (&FAILED_TERSELY, Outcome::Failure, true),
        (&STILL_BROKEN, Outcome::Failure, false),
        (&FAILED, Outcome::Failure, true),
        (&CURED, Outcome::Success, true),
        (&CURED_TERSELY, Outcome::Success, true),
        (&RECOVERED, Outcome::Success, false),
        (&RELAPSE, Outcome::Temporary, false),
        (&UNTIL, Outcome::Success, false),
    ];
    let mut cues: Vec<Cue> = Vec::new();
    for (pattern, outcome, is_verdict) in kinds {
        for found in pattern.find_iter(sentence) {
            let (lead, rest) = (before(sentence, found.start()), after(sentence, found.end()));
            let overlaps = |cue: &Cue| cue.span.start < found.end() && found.start() < cue.span.end;
            if cues.iter().any(overlaps)
                || HEDGE.is_match(lead)
                || INNER_HEDGE.is_match(found.as_str())
                || senses::is_other(lead, found.as_str(), rest)
            {
                continue;
            }
            let is_negated = NEGATION.is_match(lead)
                || INNER_NEGATION.is_match(found.as_str()) && !STAYED_AWAY.is_match(found.as_str());
            let outcome = match outcome {
                Outcome::Success if PARTLY.is_match(sentence) => Outcome::Unknown,
                Outcome::Failure if !is_verdict && is_beside_the_point(sentence, found.start()) => {
                    continue;
                }
                Outcome::Success if is_negated => Outcome::Failure,
                Outcome::Harmful | Outcome::Temporary if is_negated => continue,
                other => other,
            };
            let looks_ahead =
                NAMES_THE_STEP.is_match(found.as_str()) || POINTS_AHEAD.is_match(rest);
            // "Checkout is not working" describes the system; "that did not work" judges a step.
            let is_verdict = is_verdict && !found.as_str().ends_with(" working");
            cues.push(Cue { outcome, span: found.range(), is_verdict, looks_ahead });
        }
    }
    cues.order_by_key(|cue| cue.span.start);
    cues
}

fn is_beside_the_point(sentence: &str, cue_start: usize) -> bool {
    let news = after(sentence, cue_start);
    let clause = news.split([',', ';']).next().unwrap_or(news);
    SOME.is_match(before(sentence, cue_start))
        || AFTERMATH.is_match(news)
        || KNOWLEDGE.is_match(clause) && clause.contains("still")
}
