package dev.faultline.driver;

import dev.faultline.api.Bytes;
import dev.faultline.core.codec.Codec;
import java.util.List;

/** From a load generator to the run that it is part of. Times count from time zero, unless they are a {@link Time}. */
public sealed interface Dispatch {
    /** What the generator's clock read as it got the question that the run asked at this time of its own. */
    record Time(long askedAt, long clock) implements Dispatch {}

    record Sent(long sequence, long requestsHash) implements Dispatch {}

    /** The intended times are big-endian longs. */
    record Offered(long firstRequest, Bytes intended, long sent, boolean heldBack, int site) implements Dispatch {}

    record Accepted(long sequence, long repliesHash) implements Dispatch {}

    record Confirmed(long firstRequest, long at) implements Dispatch {}

    record ClientSaw(String anomaly) implements Dispatch {}

    record ClientFailed(String stackTrace) implements Dispatch {}

    /** No later confirmation is older. {@code drained} only once the generator knows that the load has ended. */
    record Through(long time, boolean drained) implements Dispatch {}

    /** The last: every request that was due has been offered. */
    record Finished(long overflowed) implements Dispatch {}

    /** Those that travel together. */
    record Parcel(List<Dispatch> dispatches) {
        public static final Codec<Parcel> CODEC = Codec.of(Parcel.class);
    }
}
