//! What headings and labels are called.

use std::{collections::HashMap, sync::LazyLock};

use regex::RegexSet;

use super::sections::Role;
use crate::{domain::words, lexicon::text::patterns};

/// Matched against a whole name in lower case; the first that fits wins.
const NAMES: [(Role, &str); 20] = [
    (Role::Title, "title|subject|incident( title| name)?"),
    (Role::Id, "(incident |ticket )?(id|number|ref|reference)"),
    (
        Role::Start,
        "(incident |outage |impact )?(start(ed)?|began)( at| date| time| date time)?\
         |(first )?(detected|occurred)( at| on)?|(incident|outage|event) (date( (and )?time)?|time|from)\
         |(date|time|start)( (and )?time)? of (the )?(incident|outage|event|impact|occurrence)",
    ),
    (
        Role::Date,
        "dates?( (and )?time)?|when|duration|time ?frame|(incident|outage) (window|period)",
    ),
    (
        Role::End,
        "(incident |outage |impact )?(end(ed)?( at| date| time| date time)?|resolved( at| on)?)|(incident|outage) until",
    ),
    (
        Role::Service,
        "(affected |impacted )?(service|system|application|component)s?( affected| impacted| name)?",
    ),
    (Role::Alert, "alert ?name"),
    (
        Role::Paperwork,
        "authors?|owners?|(report |incident |postmortem )?(status|severity|lead|commander)|priority\
         |(created|written|prepared|reviewed) by|by|last (modified|updated|edited)( by| time| on)?|(published|created|updated)( at| on| time)?\
         |date (published|written|of (the )?(report|review|postmortem))|assignees?|coordinators?|ticket|task|tags|teams?\
         |(post ?mortem|report|review|retro|publication|meeting) (date|held)|(postmortem )?attendees|participants|responders\
         |reviewers?|(mean )?time to [a-z]+|(table of )?contents|slack( thread| channel)?|from|to|cc",
    ),
    (
        Role::DidNotWork,
        "(what|things( we tried)? that) (did not|didnt|doesnt) (work|help)|what failed to help\
         |(failed|unsuccessful) (attempts|fixes|mitigations|remediations)|dead ends",
    ),
    (
        Role::Lessons,
        ".*(lessons?|learnings|takeaways|went (well|wrong|poorly|badly)|lucky|go (so )?well|worked well\
         |gone better|we learn(ed|t)).*|retrospective|reflections?|the (good|bad|ugly)",
    ),
    (
        Role::FollowUp,
        ".*(action (items?|points?|plan)|follow ?ups?|next steps|prevent(ion|ive|ative|ing)\
         |improvements?|recommendations?|corrective|(moving|going) forward|future|to ?dos?\
         |(long|short|medium) term|were (doing|changing)|we (are doing|will do)|review actions\
         |open questions|planned|remediation (items|plan)).*|actions|actionables|tasks",
    ),
    (
        Role::Tried,
        "(what|things) (we|i|was) (tried|did|done)|(actions?|steps) (taken|tried)|attempts?|tried\
         |(attempted|mitigation|remediation) (fixes|attempts|steps)|troubleshooting",
    ),
    (
        Role::Timeline,
        ".*(time ?line|chronology|(key|chain of|sequence of) events).*|(incident |our )?response\
         |investigation|context|events|updates|details|diagnosis",
    ),
    (Role::Remediation, "remediations?|mitigations"),
    (
        Role::Resolution,
        "(the |our |incident |immediate |temporary |final )?(resolution|mitigations?|recovery|fix(es)?\
         |remediation|solution|solving|workaround|stabili[sz]ation|restoration)( and [a-z]+| steps| summary| notes)?|(fixed|resolved) by\
         |how (we|was it|it was|did we) (fix|resolv|mitigat|recover).*|what (worked|fixed it|helped)\
         |immediate actions.*|(root )?cause and (mitigation|resolution|fix|remediation)",
    ),
    (
        Role::Cause,
        ".*(root causes?|contributing (factors?|conditions)|what caused|(five|5) whys).*|why.*\
         |(the |identified |probable |underlying )?(causes?|triggers?|reason)|rca|(technical )?analysis( of causes)?",
    ),
    (
        Role::Symptoms,
        "(.* )?(symptoms?|impact)( .*)?|detection|identified|(the )?(problem|issue)( statement)?\
         |what (we|users|customers) (saw|noticed)|affected users|observed( behaviou?r)?|alerts?|fault",
    ),
    (
        Role::Summary,
        "(.* )?(summary|overview|description)|tl ?dr|(so )?what happened|abstract|introduction",
    ),
    (Role::Background, "background|lead ?up|architecture|glossary"),
    (Role::Appendix, "appendix.*|references|links|supporting .*|(.* )?chat logs?|conclusions?"),
];

/// Whole names in German, French, Spanish, Portuguese, Italian, Dutch, Polish, Turkish, Russian,
/// Chinese, Japanese and Korean.
const TRANSLATED: [(Role, &str); 14] = [
    (
        Role::Title,
        "titel|titre|título|titolo|tytuł|başlık|название|заголовок|标题|故障标题|故障名称|タイトル|件名|제목",
    ),
    (
        Role::Start,
        "beginn|startzeit|störungsbeginn|beginn der störung|datum des vorfalls|vorfalldatum|début|date de début\
         |heure de début|date de l'incident|début de l'incident|inicio|fecha de inicio|hora de inicio\
         |fecha del incidente|inicio del incidente|data de início|data do incidente|início do incidente|inizio\
         |data di inizio|data dell'incidente|begin|begintijd|starttijd|datum incident|początek|data incydentu\
         |data awarii|başlangıç|başlangıç zamanı|başlangıç tarihi|olay tarihi|kesinti tarihi|начало|время начала\
         |дата начала|дата инцидента|начало инцидента|故障时间|故障日期|发生时间|开始时间|故障开始时间|故障发生时间|事故时间|事件时间\
         |发现时间|故障時間|發生時間|開始時間|発生日|発生日時|発生時刻|障害発生日|障害発生日時|開始日時|발생 일시|발생 시각|발생일|장애 일시|장애 발생 일시|시작 시간",
    ),
    (
        Role::Date,
        "datum|zeitraum|zeitpunkt|datum und uhrzeit|date et heure|période|fecha|fecha y hora|data e hora|data e ora|data\
         |tarih|tarih ve saat|дата|дата и время|когда|日期|时间|時間|日付|日時|期間|발생 기간|날짜|일시|일자",
    ),
    (
        Role::End,
        "ende|endzeit|behoben am|fin|date de fin|heure de fin|fecha de fin|hora de fin|fim|término|fine|einde|eindtijd\
         |koniec|bitiş|bitiş zamanı|конец|окончание|время окончания|结束时间|恢复时间|故障结束时间|結束時間|復旧日時|終了日時|종료 시간|복구 일시",
    ),
    (
        Role::Service,
        "dienst|betroffener dienst|service affecté|service concerné|servicio|servicio afectado|serviço|serviço afetado\
         |servizio|usługa|servis|etkilenen servis|сервис|服务|影响服务|受影响服务|服務|サービス|対象サービス|影響サービス|서비스",
    ),
    (
        Role::Paperwork,
        "autor|autoren|verfasser|erstellt|erstellt am|schweregrad|berichtsdatum|auteur|auteurs|statut|sévérité|rédigé le\
         |date du rapport|autores|estado|severidad|fecha del informe|severidade|data do relatório|autore|stato|yazar|durum\
         |rapor tarihi|автор|авторы|статус|дата разбора|дата отчёта|作者|负责人|状态|级别|故障级别|故障等级|复盘日期|复盘时间|报告日期|参与人\
         |作成者|作成日|報告日|更新日|ステータス|작성자|작성일|상태",
    ),
    (
        Role::Summary,
        "zusammenfassung|überblick|übersicht|beschreibung|was ist passiert|résumé|synthèse|resumen|resumen ejecutivo\
         |descripción|qué pasó|resumo|descrição|o que aconteceu|sommario|riepilogo|descrizione|samenvatting|podsumowanie\
         |opis|özet|açıklama|ne oldu|описание|краткое описание|резюме|что произошло|概述|摘要|故障概述|故障描述|事件概述|概要|サマリー|障害概要|요약|개요",
    ),
    (
        Role::Symptoms,
        "auswirkung|auswirkungen|symptome|fehlerbild|symptômes|impacto|síntomas|sintomas|impatto|sintomi|symptomen|wpływ\
         |objawy|etki|belirtiler|влияние|симптомы|последствия|故障现象|现象|问题现象|影响|影响范围|故障影响|影響|影響範囲|事象|症状|영향|영향 범위|증상",
    ),
    (
        Role::Cause,
        "ursache|ursachen|grundursache|ursachenanalyse|cause racine|causes racines|causa|causas|causa raíz|causa principale\
         |oorzaak|przyczyna|kök neden|neden|kök neden analizi|причина|причины|корневая причина|первопричина|原因|根本原因|根因\
         |故障原因|原因分析|根因分析|원인|근본 원인",
    ),
    (
        Role::Timeline,
        "zeitlicher ablauf|ablauf|zeitleiste|chronologie|verlauf|déroulement|déroulé|cronología|línea de tiempo\
         |linha do tempo|tijdlijn|oś czasu|przebieg|zaman çizelgesi|kronoloji|хронология|таймлайн|ход событий|时间线|时间轴\
         |处理过程|故障过程|故障经过|時間線|タイムライン|時系列|経緯|対応経緯|타임라인|경과",
    ),
    (
        Role::Resolution,
        "lösung|behebung|fehlerbehebung|résolution|solución|resolución|solução|resolução|soluzione|risoluzione|oplossing\
         |rozwiązanie|çözüm|решение|устранение|解决方案|解决方法|恢复措施|処置|対応|暫定対応|復旧対応|해결|해결 방법|조치 내용",
    ),
    (
        Role::FollowUp,
        "maßnahmen|folgemaßnahmen|nächste schritte|actions correctives|plan d'action|prochaines étapes|acciones correctivas\
         |próximos pasos|plan de acción|ações corretivas|próximos passos|plano de ação|azioni correttive|prossimi passi\
         |actiepunten|vervolgstappen|działania naprawcze|düzeltici eylemler|aksiyonlar|sonraki adımlar|план действий\
         |дальнейшие шаги|改进措施|后续改进|后续行动|待办事项|再発防止策|恒久対応|今後の対応|재발 방지 대책|후속 조치",
    ),
    (
        Role::Lessons,
        "erkenntnisse|leçons apprises|enseignements|lecciones aprendidas|lições aprendidas|lezioni apprese|geleerde lessen\
         |wnioski|çıkarılan dersler|выводы|уроки|经验教训|反思|教訓|振り返り|교훈",
    ),
    (
        Role::Background,
        "hintergrund|contexte|contexto|antecedentes|contesto|achtergrond|arka plan|контекст|背景|배경",
    ),
];

#[expect(clippy::expect_used, reason = "the patterns are constants, and tests use them")]
static NAME_SET: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(NAMES.map(|(_, names)| format!("^(?:{names})$"))).expect("valid patterns")
});

static TRANSLATIONS: LazyLock<HashMap<String, Role>> = LazyLock::new(|| {
    let names = TRANSLATED
        .iter()
        .flat_map(|(role, names)| names.split('|').map(|name| (letters(name), *role)));
    names.collect()
});

patterns! {
    DECORATION = r"[(（][^)）]*[)）]|^[0-9.]+ |^[一二三四五六七八九十0-9]+[、.．]|['’]";
}

pub fn role_named(name: &str) -> Option<Role> {
    if name.len() > 70 {
        return None;
    }
    let bare = DECORATION.replace_all(name, "").to_lowercase().replace('&', " and ");
    let words: Vec<_> =
        bare.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    match NAME_SET.matches(&words.join(" ")).into_iter().next() {
        Some(first) => NAMES.get(first).map(|(role, _)| *role),
        None => TRANSLATIONS.get(&letters(&bare)).copied(),
    }
}

/// "Data", "Fine" and "Begin" are English words too, so they label only a value that is a date.
pub fn needs_a_date(name: &str) -> bool {
    ["data", "fine", "fin", "begin", "created", "updated"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(name.trim_matches([' ', ':'])))
}

fn letters(name: &str) -> String {
    words::fold(name).chars().filter(|c| c.is_alphanumeric()).collect()
}
