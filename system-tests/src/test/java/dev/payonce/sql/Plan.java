package dev.payonce.sql;

import dev.payonce.core.payments.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A plan as {@code explain (verbose, format json)} gives it. */
record Plan(JsonNode root) {
    /** These grow with the setup, or are emptied as work finishes. Any other table counts as history. */
    private static final Set<String> NOT_HISTORY = Set.of(
            "account",
            "api_key",
            "endpoint",
            "lane",
            "bucket",
            "heartbeat",
            "feed",
            "feed_start",
            "gateway_problem",
            "worker_slots",
            "restore",
            "replay",
            "batch_outcome",
            "operator_session");

    /** Partial indexes that a row leaves when its work is done, and the outbox's own. */
    private static final Pattern INDEX_OF_OPEN_WORK = Pattern.compile(
            "payment_by_expiry|payment_held_by_batch|lost_intent_to_offer|batch_cancel_unswept|finding_open.*|outbox_(?!pkey).*");

    /** One value of any of these columns has few rows, however long the history. */
    private static final Pattern BY_KEY = Pattern.compile(
            "\\.(seq|id|subject|payment_seq|reconciliation_seq|gateway_reference|unique_key|reference) = |event_id");

    /** A stretch of time with both ends, or one that began a fixed while ago. */
    private static final Pattern BY_TIME = Pattern.compile("(\\w+_at) >.*\\1 <|_at > \\(now\\(\\) - ");

    /** A node that reads all of its input before it gives a row, so that a limit above it spares nothing. */
    private static final Set<String> READS_ALL = Set.of("Sort", "Aggregate", "Hash", "ModifyTable", "SetOp");

    /** Describes each scan that reads more as finished work piles up. */
    List<String> growingScans() {
        List<String> found = new ArrayList<>();
        visit(root, false, found);
        return found;
    }

    private void visit(JsonNode node, boolean underLimit, List<String> found) {
        String type = text(node, "Node Type");
        String table = text(node, "Relation Name");
        boolean isHistory = text(node, "Schema").equals("public") && !NOT_HISTORY.contains(table);
        boolean searchesTable = type.endsWith("Scan") && !table.isEmpty() && !type.equals("Tid Scan");
        if (searchesTable && isHistory && !isBounded(node, underLimit)) {
            found.add("%s on %s %s %s".formatted(type, table, text(node, "Index Name"), text(node, "Index Cond")));
        }
        for (JsonNode child : node.path("Plans")) {
            boolean passesRowsOn = !READS_ALL.contains(type) && !child.has("Subplan Name");
            // The subquery of an "exists" has no columns, and ends at its first row.
            boolean isExists = child.has("Subplan Name") && child.path("Output").isEmpty();
            visit(child, isExists || (passesRowsOn && (underLimit || type.equals("Limit"))), found);
        }
    }

    private boolean isBounded(JsonNode scan, boolean underLimit) {
        String condition = text(scan, "Index Cond");
        return text(scan, "Node Type").startsWith("Index")
                && (BY_KEY.matcher(condition).find()
                        || BY_TIME.matcher(condition).find()
                        || INDEX_OF_OPEN_WORK.matcher(text(scan, "Index Name")).matches()
                        || (underLimit && !scan.has("Filter"))
                        || readsOnlyUnfinished(condition)
                        || (text(scan, "Relation Name").equals("batch_total") && condition.contains(".batch = ")));
    }

    /** The status is a literal, or comes from an array that the statement unnests. */
    private boolean readsOnlyUnfinished(String condition) {
        String statuses = condition + root.findValuesAsString("Function Call");
        return condition.contains(".account_seq = ")
                && condition.contains(".status = ")
                && !statuses.contains("enum_range(NULL::payment_status")
                && Status.where(Status::isFinal).stream().noneMatch(status -> statuses.contains(status.toString()));
    }

    private static String text(JsonNode node, String member) {
        return node.path(member).asString("");
    }
}
