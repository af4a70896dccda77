package dev.faultline.core;

/** Where a node's messages go. */
public interface Wire {
    /** The longest message, which bounds a snapshot. */
    int MAX_MESSAGE_BYTES = 256 << 20;

    /** Never blocks. Nobody changes the array afterwards, so one array may go to several nodes. */
    void send(int to, byte[] message);
}
