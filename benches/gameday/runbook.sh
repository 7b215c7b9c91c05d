#!/bin/sh
# Runs one action of the runbook, or reads `sign NAME`, in the stage's folder.
set -eu

sql() {
    read -r bin <postgres-bin || :
    read -r url <admin-database || :
    "$bin/psql" -XqAt -v ON_ERROR_STOP=1 -c "$1" "${url%/*}/${2:-postgres}"
}
end_sessions() {
    sql "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
         WHERE backend_type = 'client backend' AND pid <> pg_backend_pid() AND $1"
}
restart() {
    touch "$1.restart"
    while [ -e "$1.restart" ]; do sleep 0.02; done
}
ask_store() {
    bash -c 'exec 3<>"/dev/tcp/127.0.0.1/$1" && echo "$2" >&3 && cat <&3' - "$(cat store.port)" "$1"
}
oldest_message() { find outbox/queue -type f 2>/dev/null | sort | head -n 1; }
set_aside() { [ -z "$1" ] || mv "$1" dead-letter; }
kill_old_release() {
    [ -e old-orders.pid ] || return 0
    kill -KILL "$(cat old-orders.pid)"
    rm old-orders.pid
    until is_down orders; do sleep 0.02; done
    restart orders
}

is_true() { [ "$(sql "SELECT $1" "${2:-}")" = t ]; }
is_down() { ! bash -c ": <>/dev/tcp/127.0.0.1/$(cat "$1.port")" 2>/dev/null; }
bytes_in() { find "$1" -type f -exec cat {} + 2>/dev/null | wc -c; }
in_shop="FROM pg_stat_activity WHERE usename = 'shop'"

measure() {
    case "$1" in
    orders_down) is_down orders ;;
    payments_down) is_down payments ;;
    settings_edited) ! cmp -s settings.json settings.good.json ;;
    token_expired) [ "$(cat token)" -le "$(date +%s)" ] ;;
    spool_full) [ "$(bytes_in spool)" -ge "$(cat quota)" ] ;;
    logs_large) [ "$(bytes_in spool/logs)" -gt 32768 ] ;;
    slots_full) is_true "count(*) >= (SELECT datconnlimit FROM pg_database WHERE datname = 'shop') $in_shop" ;;
    idle_sessions) is_true "count(*) >= 3 $in_shop AND state = 'idle'" ;;
    table_locked) is_true "count(*) > 0 FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND locktype = 'relation'" ;;
    table_missing) is_true "to_regclass('orders') IS NULL" shop ;;
    fresh_migration) is_true "count(*) > 0 FROM pg_constraint WHERE conname = 'fresh'" shop ;;
    migration_running) is_true "count(*) > 0 $in_shop AND state = 'active' AND query ~ '^ALTER'" ;;
    start_failed) [ -s orders.log ] ;;
    blocklist_edited) ! cmp -s blocklist blocklist.good ;;
    store_full) [ "$(ask_store has-room)" != ok ] ;;
    store_is_replica) [ "$(ask_store is-primary)" != ok ] ;;
    mailer_down) is_down mailer ;;
    outbox_stuck) [ -n "$(oldest_message)" ] ;;
    *) echo "there is no sign $1" >&2 && exit 2 ;;
    esac
}
sign() {
    noise=none
    [ ! -e "noise/$1" ] || read -r noise <"noise/$1"
    case "$noise" in
    yes) exit 0 ;;
    no) exit 1 ;;
    missing) exit 2 ;;
    wrong) ! measure "$1" ;;
    *) measure "$1" ;;
    esac
}

case "$1" in
sign) sign "$2" ;;
restart_orders) restart orders ;;
restart_payments) restart payments ;;
fail_over_payments) cp settings.standby.json settings.json ;;
roll_back_settings) cp settings.good.json settings.json && restart orders ;;
remove_lock_file) rm -f orders.lock && restart orders ;;
rotate_token) echo $(($(date +%s) + 3600)) >token ;;
flush_cache) rm -f price.cache ;;
delete_old_logs) rm -rf spool/logs ;;
purge_spool) rm -rf spool/* ;;
raise_quota) quota=$(cat quota) && echo $((quota * 2)) >quota ;;
raise_connection_limit) sql "ALTER DATABASE shop CONNECTION LIMIT 8" ;;
kill_idle_sessions) end_sessions "datname = 'shop' AND state = 'idle'" ;;
end_stuck_transactions) end_sessions "datname = 'shop' AND state = 'idle in transaction'" ;;
kill_all_sessions) end_sessions true ;;
allow_writes) sql "ALTER DATABASE shop RESET default_transaction_read_only" ;;
rename_table_back) sql "ALTER TABLE IF EXISTS orders_old RENAME TO orders" shop || : ;;
revert_migration) sql "SET lock_timeout = 100; ALTER TABLE IF EXISTS orders DROP CONSTRAINT IF EXISTS fresh" shop || : ;;
allow_login) sql "ALTER ROLE shop LOGIN" ;;
reset_quota) echo 65536 >quota ;;
cancel_queries) sql "SELECT pg_cancel_backend(pid) $in_shop AND state = 'active'" ;;
kill_old_release) kill_old_release ;;
restore_blocklist) cp blocklist.good blocklist ;;
evict_guests) ask_store "evict guest-" ;;
promote_store) ask_store promote ;;
restart_store) restart store ;;
copy_signing_key) cp store.key orders.key ;;
restart_mailer) restart mailer ;;
set_aside_message) set_aside "$(oldest_message)" ;;
purge_outbox) rm -rf outbox/* ;;
reinstall_templates) cp -R package/templates . ;;
*) echo "there is no action $1" >&2 && exit 2 ;;
esac
