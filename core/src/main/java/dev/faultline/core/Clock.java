package dev.faultline.core;

/** A monotonic clock, real or virtual. */
public interface Clock {
    long nanoTime();

    /** Real time from now. It is never negative, so deadlines compare plainly with {@link Node#NEVER}. */
    static Clock system() {
        long origin = System.nanoTime();
        return () -> System.nanoTime() - origin;
    }
}
