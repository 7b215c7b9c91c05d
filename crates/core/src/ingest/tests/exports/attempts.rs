use proptest::{prelude::*, sample::select};

use super::*;

const TRIED: [(&str, Outcome); 2] = [("restart", Harmful), ("rollback", Success)];

#[test]
fn attempts_side_by_side_are_all_read() {
    for (header, cells) in [
        (
            "Action 1,Outcome 1,Action 2,Outcome 2,Action 3,Outcome 3",
            "restart,worse,rollback,worked,,",
        ),
        ("Action,Outcome,Action,Outcome", "restart,worse,rollback,worked"),
        ("Action,Action,Result,Result", "restart,rollback,worse,worked"),
        ("action,outcome,action.1,outcome.1", "restart,worse,rollback,worked"),
        ("Fix #2,Fix #2 result,Fix #1,Fix #1 result", "rollback,worked,restart,worse"),
        (
            "First attempt,First result,Second attempt,Second result",
            "restart,worse,rollback,worked",
        ),
        (
            "attempts.0.action,attempts.0.outcome,attempts.1.action,attempts.1.outcome",
            "restart,worse,rollback,worked",
        ),
        ("Tried,Effect,Mitigation,Result", "restart,worse,rollback,worked"),
        (
            "Step 1,Time 1,Result 1,Step 2,Time 2,Result 2",
            "rollback,04:00,worked,restart,03:00,worse",
        ),
    ] {
        let table = format!("symptoms,{header}\nDown,{cells}\n");
        let read = incident("a.csv", &table);
        assert_eq!(tried(&read), TRIED, "{header}");
        assert!(read.attempts.iter().all(|attempt| attempt.confirmed));
        assert_eq!(remarks("a.csv", table), [""; 0]);
    }
}

#[test]
fn a_fix_with_an_outcome_is_not_taken_to_have_worked() {
    let read = incident("a.csv", "Title,Fix,Outcome\nDown,Restarted the pods,failed\n");
    assert_eq!(tried(&read), [("Restarted the pods", Failure)]);
}

#[test]
fn steps_without_outcomes_are_no_attempts() {
    let table = "symptoms,Step 1,Step 2\nDown,open the cart,pay\n";
    assert_eq!(tried(&incident("a.csv", table)), []);
    assert_eq!(remarks("a.csv", table), ["- ignored: Step 1, Step 2"]);
}

#[test]
fn an_outcome_in_other_words_is_a_guess_with_a_warning() {
    let table = "symptoms,Action 1,Outcome 1\nDown,restart,sadly this did not help at all\n";
    let [read] = incidents("a.csv", table).try_into().unwrap();
    assert_eq!((tried(&read), read.attempts[0].confirmed), (vec![("restart", Failure)], false));
    assert!(remarks("a.csv", table)[0].starts_with("2 warning: the outcome is a guess"));
}

#[test]
fn attempts_under_any_key_are_read() {
    for more in [
        json!({"actions": [{"action": "restart", "outcome": "harmful"}, {"action": "rollback", "outcome": "success"}]}),
        json!({"remediations": [{"name": "restart", "result": "worse"}, {"name": "rollback", "result": "worked"}]}),
        json!({"history": [{"step": "rollback", "effect": "fixed", "timestamp": "2026-03-01T04:00:00Z"},
            {"step": "restart", "effect": "worse", "timestamp": "2026-03-01T03:00:00Z"}]}),
        json!({"attempts": [{"action": "rollback", "outcome": "success", "at": "2026-03-01T04:00:00Z"},
            {"action": "restart", "outcome": "harmful", "at": "2026-03-01T03:00:00Z"}]}),
        json!({"action_1": "restart", "outcome_1": "worse", "action_2": "rollback", "outcome_2": true}),
    ] {
        let mut record = more;
        record["symptoms"] = json!("Down");
        assert_eq!(tried(&of_json(&record)), TRIED, "{record}");
    }
}

#[test]
fn buttons_checks_and_plans_are_no_attempts() {
    let record = json!({"title": "Down", "actions": ["Restart", "Ping"],
        "checks": [{"name": "disk", "result": "failed"}],
        "action_items": [{"action": "add a restart button", "result": "ok"}]});
    assert_eq!(tried(&of_json(&record)), []);
    assert_eq!(remarks("a.json", record.to_string()), ["- ignored: action_items, actions, checks"]);
}

#[test]
fn an_attempt_keeps_the_service_of_its_row() {
    let table = "id,symptoms,service,action,outcome\nA1,Down,web,restart,worse\nA1,Down,db,rollback,yes\nA1,,Web,wait,no\n";
    let read = incident("a.csv", table);
    let services: Vec<_> = read.attempts.iter().map(|attempt| attempt.service.as_deref()).collect();
    assert_eq!((read.service.as_str(), services), ("web", vec![None, Some("db"), None]));
}

#[test]
fn rows_of_one_id_that_tell_of_another_problem_are_not_joined_silently() {
    let table = |service| {
        format!(
            "id,symptoms,service,action,outcome\nA1,Cart is empty,web,restart,worse\nA1,Backups stall,{service},rollback,yes\n"
        )
    };
    assert_eq!(outline(&items("a.csv", table("db"))), ["2 Cart is empty", "3 Backups stall"]);
    assert!(remarks("a.csv", table("web"))[0].starts_with("3 warning: this row joins A1"));
    assert_eq!(incidents("a.csv", table("web"))[0].details, "Backups stall");
}

#[test]
fn times_of_day_order_rows_unless_midnight_may_lie_between() {
    for (first, second, is_swapped) in [("04:00", "03:00", true), ("23:50", "00:10", false)] {
        let table = format!(
            "id,symptoms,date,time,action\nA1,Down,2026-03-01,{first},a\nA1,Down,2026-03-01,{second},b\n"
        );
        assert_eq!(
            incidents("a.csv", table)[0].attempts[0].action,
            if is_swapped { "b" } else { "a" }
        );
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn rows_in_any_order_are_attempts_in_the_order_of_time(
        order in Just(vec![0, 1, 2, 3, 4]).prop_shuffle(),
        column in select(&["at", "timestamp", "Date"]),
    ) {
        let row = |at: &usize| format!("A1,Down,2026-03-01 0{at}:00,fix{at},no\n");
        let rows: String = order.iter().map(row).collect();
        let read = incident("a.csv", format!("id,symptoms,{column},action,outcome\n{rows}"));
        let actions: Vec<_> = read.attempts.iter().map(|attempt| attempt.action.as_str()).collect();
        prop_assert_eq!(actions, ["fix0", "fix1", "fix2", "fix3", "fix4"]);
    }

    #[test]
    fn numbered_columns_in_any_order_stay_paired(order in Just((0..6).collect::<Vec<usize>>()).prop_shuffle()) {
        let columns = [("Action 1", "restart"), ("Result 1", "worse"), ("Action 2", "rollback"),
            ("Result 2", "worked"), ("Symptoms", "Down"), ("Note 2", "at last")];
        let (header, cells): (Vec<_>, Vec<_>) = order.iter().map(|at| columns[*at]).unzip();
        let read = incident("a.csv", csv(&[&header, &cells]));
        prop_assert_eq!(tried(&read), TRIED);
        prop_assert_eq!(&read.attempts[1].note, "at last");
    }
}

#[test]
fn a_fix_in_prose_counts_once_beside_listed_failures() {
    let header = "Id,Problem,Tried,Result,Fix\n";
    let row = |tried| format!("A1,Carts fail,{tried},Rolling back the release fixed it.\n");
    let outcomes = |rows: &[&'static str]| -> Vec<_> {
        let table: String = rows.iter().copied().map(row).collect();
        let read = incident("a.csv", header.to_owned() + &table);
        read.attempts.iter().map(|one| (one.outcome, one.confirmed)).collect()
    };
    let (failed, told) = ((Outcome::Failure, true), (Outcome::Success, false));
    assert_eq!(outcomes(&["restart,no effect", "scale,no effect"]), [failed, failed, told]);
    assert_eq!(outcomes(&["restart,no effect", "rollback,worked"]), [failed, (told.0, true)]);
    assert_eq!(outcomes(&["restart,fixed?"]), [(Outcome::Unknown, true), told]);
}

#[test]
fn a_tickets_fix_may_follow_a_table_and_is_not_one_that_is_struck_out() {
    let ticket = "Summary,Issue key,Comment,Comment,Comment\nCarts fail,OPS-1,\
        \"||Action||Result||\n|Restart|Did not help|\",\
        -Scaling up the pods fixed it.- That was chance.,Rolling back the release fixed it.\n";
    assert_eq!(
        tried(&incident("a.csv", ticket)),
        [("Restart", Outcome::Failure), ("rolling back the release", Outcome::Success)]
    );
}
