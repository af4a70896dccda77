package dev.faultline.api;

/** The replicated state after the batch at {@code position}. {@link Context#digest} identifies it. */
public record Snapshot(long position, Bytes state) {}
