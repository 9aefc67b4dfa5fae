package dev.payonce.core.operations;

import dev.payonce.schema.generated.enums.FindingKind;

/** What to do about something that needs attention. */
final class AttentionAdvice {
    private AttentionAdvice() {}

    static String on(Attention.Item item) {
        if (item.finding() != null) {
            return on(FindingKind.valueOf(item.finding()));
        }
        if (item.resendable()) {
            return "The gateway may yet complete this refund. Give its support the Request-Id of the failed try, "
                    + "and send the refund again only once they say that it was not made and will not be.";
        }
        return switch (item.kind()) {
            case "restore" ->
                "Repeat the cancels, batch cancels, erasures, pauses, resumes and key revocations since that time. Have clients "
                        + "send that period's requests again with the same keys, but not the payments that they saw end "
                        + "canceled or failed. Then release the restore.";
            case "gateway" -> onGateway(item.id());
            case "unknown" ->
                "The money may have moved, so do not send it again. Payonce keeps asking the gateway. "
                        + "Remove the cause of the error, then sync the payment.";
            case "failing" ->
                "It is tried for ever and nothing is lost. If many fail alike, check the gateway's status and "
                        + "PAYONCE_GATEWAY_KEY. Once the cause is gone, retry now to skip the wait.";
            default ->
                "Tell the account's owner. An event is tried for three days, and can be replayed after that. "
                        + "The events of a disabled endpoint are kept until its owner enables it again.";
        };
    }

    private static String onGateway(String problem) {
        return switch (problem) {
            case "key" ->
                "Give the workers the right PAYONCE_GATEWAY_KEY. If the old intents are gone for good, as after "
                        + "deleting a sandbox's data, accept the key. Nothing fails meanwhile.";
            case "events" ->
                "Let the key read Events. Until then the check after a restart can miss a lost charge of an old intent.";
            case "tag" ->
                "Grant the workers sqs:TagQueue and sqs:ListQueueTags. Until then a restore that lost only cancels can go unnoticed.";
            case "pause", "bulk_pause" ->
                "Resume once that reason is gone. The audit log says who paused. Payments are accepted meanwhile, and wait.";
            case "down" -> "Nothing fails meanwhile. Payments go on by themselves once the cause is gone.";
            default ->
                "Check that the relays and workers run and can reach the queue and the gateway; their logs say why "
                        + "not. Nothing is lost meanwhile.";
        };
    }

    private static String on(FindingKind kind) {
        return switch (kind) {
            case missing_here ->
                "The gateway has it and we do not. After a restore, have the client send its request again with "
                        + "the same key. Otherwise, see who else uses the gateway's key.";
            case missing_at_gateway ->
                "We have it and the gateway does not. Check that PAYONCE_GATEWAY_KEY belongs to the gateway "
                        + "account that made it, then ask the gateway's support.";
            case duplicate ->
                "A second object at the gateway carries this id. If it moved money, put that right in the "
                        + "gateway's dashboard: Payonce does not own it.";
            case status_differs ->
                "Sync the payment. If the two still differ, the gateway is right about the money: tell the "
                        + "account's owner.";
            case amount_differs ->
                "Compare the two in the gateway's dashboard, and settle the difference with the account's owner.";
            case outside_refund ->
                "Somebody refunded it at the gateway, and Payonce books that by itself. Check that it was meant.";
        };
    }
}
