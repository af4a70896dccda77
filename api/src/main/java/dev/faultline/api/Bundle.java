package dev.faultline.api;

/**
 * The requests that one load generator had ready at one moment. They are sent, retried, deduplicated and answered
 * together, so that only execution costs time per request.
 *
 * @param sequence counts the generator's bundles from zero
 * @param confirmedBelow the generator has confirmed every bundle below this, so their replies may be forgotten
 * @param requests as {@link Frames}
 * @param signature empty unless the experiment sets {@code signedRequests}
 */
public record Bundle(int generator, long sequence, long confirmedBelow, Bytes requests, Bytes signature) {
    /** The most that a generator sends beyond its oldest unconfirmed bundle. It bounds the memory of a stalled run. */
    public static final int WINDOW_BYTES = 32 << 20;

    /** What a bundle takes of the window beside its requests. */
    public static final int OVERHEAD_BYTES = 128;

    public Bundle(int generator, long sequence, long confirmedBelow, Bytes requests) {
        this(generator, sequence, confirmedBelow, requests, Bytes.EMPTY);
    }

    public Bundle withSignature(Bytes other) {
        return new Bundle(generator, sequence, confirmedBelow, requests, other);
    }

    /** A replica's answer to a bundle: one reply per request, in the same order and form. */
    public record Reply(long sequence, Bytes replies) {}
}
