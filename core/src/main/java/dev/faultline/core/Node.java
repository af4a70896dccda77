package dev.faultline.core;

import java.nio.ByteBuffer;

/**
 * A replica or the load generator, as a backend runs it: in turns, on one thread.
 *
 * <p>Replicas have the ids 0 to n−1, and the load generators those from n on.
 */
public interface Node {
    /** The deadline of a node that only waits for messages. */
    long NEVER = Long.MAX_VALUE;

    /** Takes a message, which lies between the buffer's position and its limit and is lent for the call only. */
    void receive(int from, ByteBuffer message);

    /**
     * Ends a turn: runs what is due, and sends what the turn produced.
     *
     * @return when the next turn must end even if nothing arrives, on the node's clock
     */
    long endTurn();
}
