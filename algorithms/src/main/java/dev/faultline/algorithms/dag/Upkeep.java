package dev.faultline.algorithms.dag;

import dev.faultline.algorithms.common.LedgerMessage;
import dev.faultline.api.Bytes;
import java.util.List;

/** The messages with which both protocols make up for lost ones. */
sealed interface Upkeep extends TeeRiderMessage, BullsharkMessage {
    /** The sender's vertices that no other points to. All that it holds can be reached from them. */
    record Tips(List<Slot> slots) implements Upkeep {}

    /**
     * Asks for the vertices of some rounds.
     *
     * @param held those that need not be sent, as a bit set with n bits a round
     */
    record Fetch(long firstRound, long lastRound, Bytes held) implements Upkeep {}

    record Fetched(List<CertifiedVertex> vertices) implements Upkeep {}

    record Sync(LedgerMessage<Slot> body) implements Upkeep {}
}
