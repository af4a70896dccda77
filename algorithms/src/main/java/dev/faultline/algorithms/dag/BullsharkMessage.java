package dev.faultline.algorithms.dag;

import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.api.Bytes;
import dev.faultline.api.Context;
import dev.faultline.api.Digest;

/** How Bullshark certifies a vertex. */
sealed interface BullsharkMessage
        permits BullsharkMessage.Header,
                BullsharkMessage.Vote,
                BullsharkMessage.Certificate,
                BullsharkMessage.Reminder,
                BullsharkMessage.FetchHeader,
                Upkeep {
    /** What a vote signs. */
    record HeaderId(Slot slot, Digest vertex) {
        static HeaderId of(Vertex vertex, Context<?> context) {
            return new HeaderId(vertex.slot(), context.digest(vertex));
        }
    }

    record Header(Vertex vertex) implements BullsharkMessage {}

    record Vote(long round, Bytes signature) implements BullsharkMessage {}

    record Certificate(QuorumCertificate<HeaderId> votes) implements BullsharkMessage {}

    /** Asks again for a vote. Links keep order, so a receiver that lacks the header knows that it was lost. */
    record Reminder(HeaderId header) implements BullsharkMessage {}

    record FetchHeader(long round) implements BullsharkMessage {}
}
