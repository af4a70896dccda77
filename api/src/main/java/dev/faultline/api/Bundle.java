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
    /** The most that the generators together send beyond their oldest unconfirmed bundles. It bounds the memory of a stalled run. */
    public static final int WINDOW_BYTES = 32 << 20;

    /** What a bundle takes of the window beside its requests. */
    public static final int OVERHEAD_BYTES = 128;

    /** Above what a generator sends: a bundle is closed at 120 KiB, after a request that may have the greatest length. */
    public static final int MAX_REQUESTS_BYTES = 2 * Application.MAX_MESSAGE_BYTES;

    /** Refusing a larger one here refuses the message that holds it, so that no liar can pad what others pass on. */
    public Bundle {
        if (requests.length() > MAX_REQUESTS_BYTES || signature.length() > Signatures.BYTES) {
            throw new IllegalArgumentException("no client sends a bundle of this size");
        }
    }

    public Bundle(int generator, long sequence, long confirmedBelow, Bytes requests) {
        this(generator, sequence, confirmedBelow, requests, Bytes.EMPTY);
    }

    /** Roughly the bytes that it takes in memory, in storage or in a message. */
    public long weight() {
        return (long) OVERHEAD_BYTES + requests.length() + signature.length();
    }

    public Bundle withSignature(Bytes other) {
        return new Bundle(generator, sequence, confirmedBelow, requests, other);
    }

    /** A replica's answer to a bundle: one reply per request, in the same order and form. */
    public record Reply(long sequence, Bytes replies) {}
}
