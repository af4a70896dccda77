package dev.faultline.api;

import java.nio.ByteBuffer;
import java.time.Duration;

/** One client of an application. It has at most one request outstanding, so the next may depend on the last reply. */
public interface ClientEmulator {
    /** Writes the next request from the buffer's position on. The buffer is lent for the call only. */
    void nextRequest(ByteBuffer request);

    /** Takes the confirmed reply, which lies between the buffer's position and its limit. */
    default void onReply(ByteBuffer reply) {}

    /**
     * Asked after each reply: how long this client pauses. In a closed loop its next request is due exactly then, so it
     * chooses its own send times. In an open loop other clients take the requests that are due meanwhile.
     */
    default Duration thinkTime() {
        return Duration.ZERO;
    }
}
