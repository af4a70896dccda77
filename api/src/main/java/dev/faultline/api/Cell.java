package dev.faultline.api;

/** A durable number, such as a view or a term. */
public interface Cell {
    long get();

    void set(long value);
}
