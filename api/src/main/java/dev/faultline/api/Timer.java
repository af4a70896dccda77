package dev.faultline.api;

import java.time.Duration;

/** A one-shot timer. It does not survive a crash. */
public interface Timer {
    /** Starts the timer, in place of any earlier deadline. */
    void start(Duration delay);

    void stop();

    boolean isRunning();
}
