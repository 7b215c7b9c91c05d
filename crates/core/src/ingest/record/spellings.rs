//! The names that people and trackers give to each field. The translations are model-written.

use super::Field;

/// Each field's own name, then the other names that release 0.1 knew, best first.
/// It never changes: [`super::former`] reads by it.
pub const SPELLINGS: [(Field, &str); 20] = [
    (
        Field::Id,
        "id, incident id, issue key, number, incident number, ticket id, ticket number, ticket, \
         issue id, key, ref, reference, incident no, case number, vorgangsschlüssel, clé de ticket",
    ),
    (
        Field::Title,
        "title, incident title, short description, subject, incident name, name, headline, \
         message, titel, titre, título",
    ),
    (Field::Summary, "summary, incident summary, zusammenfassung, résumé, resumen, resumo"),
    (
        Field::Symptoms,
        "symptoms, symptom, description, incident description, problem, problem description, \
         what happened, issue, customer impact, error, error message, beschreibung, descripción, \
         descrição",
    ),
    (
        Field::Service,
        "service, service name, affected service, impacted service, business service, \
         application, app, system, component, components, component/s, services, \
         affected services, configuration item, cmdb ci",
    ),
    (Field::Source, "source, html url, permalink, shortlink, url, link, postmortem url, links"),
    (
        Field::StartedAt,
        "started_at, started, start, start time, start date, impact start date, incident date, \
         occurred at, occurred, date, opened at, opened, detected at, detected, created at, \
         created on, created, created date, sys created on, reported at, date time, timestamp, \
         when, published at, erstellt, création, creada, criado, datum, fecha",
    ),
    (
        Field::EndedAt,
        "ended_at, ended, end, end time, end date, impact end date, resolved at, resolved on, \
         resolved, resolution date, resolved when, closed at, closed, erledigt",
    ),
    (Field::Cause, "cause, root cause, root causes, rca, probable cause, cause notes, ursache"),
    (Field::Alert, "alert, alert name"),
    (
        Field::Details,
        "details, timeline, comment, comments, work notes, comments and work notes, \
         additional comments, updates, incident updates, what we tried, postmortem body, body, \
         kommentar, commentaire, comentario",
    ),
    (
        Field::Resolution,
        "resolution, resolution notes, resolution note, resolution summary, close notes, fix, \
         solution, mitigation, remediation, workaround",
    ),
    (Field::Environment, "environment, env"),
    (
        Field::Action,
        "action, action taken, action tried, actions taken, attempt, attempted fix, fix attempted, \
         fix tried, tried, remedy, step",
    ),
    (
        Field::Outcome,
        "outcome, result, action outcome, action result, worked, did it work, success",
    ),
    (Field::Kind, "kind, action kind"),
    (Field::At, "at, attempted at, action time, tried at, time"),
    (Field::Author, "author, by, who, operator, engineer"),
    (Field::Note, "note, notes"),
    (Field::Confirmed, "confirmed"),
];

/// Names that outrank [`SPELLINGS`]: when it began says more than when it was filed.
pub const PREFERRED: [(Field, &str); 1] = [(
    Field::StartedAt,
    "impact started, impact started at, impact start, customer impact start, incident start, \
     incident start time, incident started, outage start, outage started",
)];

/// Names that rank below [`SPELLINGS`].
pub const ADDED: [(Field, &str); 14] = [
    (Field::Id, ISSUE_KEY),
    (Field::Id, NUMBER),
    (Field::Title, SHORT_DESCRIPTION),
    (
        Field::Title,
        "issue title, system.title, betreff, objet, sujet, asunto, assunto, titolo, oggetto, \
         onderwerp, tytuł, temat, заголовок, название, başlık, konu, タイトル, 件名, 标题, 標題, \
         主题, 제목",
    ),
    (
        Field::Summary,
        "riepilogo, sommario, samenvatting, podsumowanie, sammanfattning, тема, резюме, özet, \
         要約, 概要, 摘要, 요약",
    ),
    (
        Field::Symptoms,
        "system.description, customer impact summary, customer impact scope, impact summary, \
         issue description, symptome, symptômes, síntomas, sintomas, sintomi, descrizione, \
         beschrijving, omschrijving, opis, beskrivning, описание, açıklama, 説明, 症状, 描述, \
         说明, 問題描述, 问题描述, 故障现象, 설명",
    ),
    (
        Field::Service,
        "impacted services, services affected, service affected, affected components, \
         affected component, affected systems, affected system, service names, service offering, \
         business service.name, cmdb_ci.name, komponente, komponenten, komponente(n), dienst, \
         konfigurationselement, composant, composants, élément de configuration, componente, \
         componentes, componente(s), servicio, elemento de configuración, serviço, \
         item de configuração, componenti, servizio, elemento di configurazione, componenten, \
         configuratie-item, komponenty, usługa, компонент, компоненты, сервис, услуга, \
         конфигурационная единица, bileşenler, servis, hizmet, コンポーネント, サービス, \
         構成アイテム, 组件, 模块, 服务, 配置项, 컴포넌트, 구성 요소, 서비스, 구성 항목",
    ),
    (Field::Source, "web url, incident url, issue url"),
    (
        Field::StartedAt,
        "declared at, triggered at, created time, creation date, date created, open date, \
         created_at_date, system.createddate, beginn, geöffnet, eröffnet, erstellt am, début, \
         ouvert, ouvert le, créé, créé le, date de création, inicio, abierto, creado, \
         fecha de creación, aberto, aberto em, aberto(a), criado em, inizio, aperto, creato, creati, \
         geopend, aangemaakt, otwarto, utworzono, skapad, начало, открыто, создано, дата создания, \
         дата, oluşturuldu, tarih, 発生日時, 開始日時, オープン, 作成日, 作成日時, 作成済み, 开始时间, \
         故障时间, 已打开, 创建日期, 创建时间, 已创建, 열림, 만듦, 생성일, 생성됨",
    ),
    (
        Field::EndedAt,
        "impact ended, impact ended at, customer impact end, gelöst, geschlossen, résolu, résolue, \
         fermé, resuelta, resuelto, cerrado, resolvido, resolvido(a), encerrado, risolto, risolti, \
         chiuso, opgelost, gesloten, rozwiązane, решено, дата решения, çözüldü, 解決日, 解決済み, \
         解决日期, 已解决, 해결됨",
    ),
    (
        Field::Cause,
        "causes, root cause analysis, grundursache, cause racine, causa, causa raíz, oorzaak, \
         przyczyna, причина, kök neden, 原因, 根本原因, 원인, 근본 원인",
    ),
    (Field::Details, COMMENTS),
    (
        Field::Resolution,
        "mitigation message, what worked, what fixed it, resolution message, resolution details, lösung, lösungshinweise, \
         lösungsnotizen, abschlussnotizen, notes de résolution, notes de fermeture, solución, \
         notas de resolución, notas de cierre, solução, anotações de resolução, notas de resolução, \
         soluzione, note di risoluzione, note sulla risoluzione, oplossing, oplossingsnotities, \
         rozwiązanie, решение, примечания к решению, çözüm, 解決メモ, クローズメモ, 解決策, \
         解决说明, 解决备注, 解决方案, 해결 메모",
    ),
    (
        Field::Environment,
        "environments, umgebung, environnement, entorno, ambiente, omgeving, środowisko, окружение, \
         ortam, 環境, 环境, 환경",
    ),
];

/// Jira's "Issue key".
pub const ISSUE_KEY: &str = "work item key, vorgangsschlüssel, clé de ticket, clé de demande, \
    clave de incidencia, clave de la incidencia, chave da item, chave do item, chave do problema, \
    chave da pendência, chiave ticket, chiave segnalazione, issuecode, issue-sleutel, \
    klucz zgłoszenia, ärendenyckel, ключ проблемы, ключ задачи, ключ запроса, kayıt anahtarı, \
    課題キー, 问题关键字, 事务密钥, 이슈 키";

/// ServiceNow's "Number".
pub const NUMBER: &str = "nummer, numéro, numer, номер, numara, 番号, 编号, 번호";

/// ServiceNow's "Short description".
pub const SHORT_DESCRIPTION: &str = "kurzbeschreibung, brève description, description courte, \
    descripción breve, breve descripción, descripción corta, descrição resumida, descrição curta, \
    breve descrição, descrizione breve, breve descrizione, korte beschrijving, korte omschrijving, \
    krótki opis, краткое описание, kısa açıklama, 簡単な説明, 简短描述, 简短说明, 简要描述, \
    간단한 설명, 짧은 설명";

/// What people said along the way. It is read for attempts, and is never the symptoms.
pub const COMMENTS: &str = "comment, comments, work notes, comments and work notes, \
    additional comments, journal, work log, internal notes, kommentar, kommentare, arbeitsnotizen, \
    zusätzliche kommentare, kommentare und arbeitsnotizen, commentaire, commentaires, \
    notes de travail, commentaires supplémentaires, commentaires et notes de travail, comentario, \
    comentarios, comentar, notas de trabajo, comentarios adicionales, \
    comentarios y notas de trabajo, anotações de trabalho, notas de trabalho, \
    comentários adicionais, comentários e anotações de trabalho, commento, commenti, \
    note di lavoro, commenti aggiuntivi, opmerking, opmerkingen, werknotities, \
    aanvullende opmerkingen, komentarz, komentarze, notatki robocze, комментарий, комментарии, \
    рабочие заметки, дополнительные комментарии, yorum, yorumlar, iş notları, コメント, 作業メモ, \
    追加コメント, コメントと作業メモ, 评论, 备注, 工作说明, 工作备注, 其他注释, 댓글, 작업 메모, 추가 설명";

/// Jira writes `Custom field (Root cause)`.
pub const CUSTOM_FIELD: &str = "benutzerdefiniertes feld, benutzerdefinierte felder, \
    champ personnalisé, champs personnalisés, campo personalizado, campo personalizzato, \
    aangepast veld, pole niestandardowe, пользовательское поле, özel alan, カスタムフィールド, \
    自定义字段, 사용자 정의 필드";
