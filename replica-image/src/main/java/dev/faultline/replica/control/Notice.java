package dev.faultline.replica.control;

import dev.faultline.api.Bytes;
import dev.faultline.core.Report;
import dev.faultline.core.codec.Codec;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** From a replica to its supervisor, and from there to the orchestrator. */
public sealed interface Notice {
    Codec<Notice> CODEC =
            Codec.light(Notice.class, Set.of(Reports.class, Report.Delivered.class, Report.Executed.class));

    /**
     * The first notice on every connection, whose handshake has named the replica.
     *
     * @param incarnation tells the supervisor from an earlier one of the same replica
     * @param storage differs from that earlier one's if the storage was lost with it
     * @param netem present if the caller is a netem container, which has no storage
     */
    record Hello(long incarnation, String storage, Optional<Finding> netem) implements Notice {}

    /** From a netem container: the kernel has the lanes of this {@link Order.Shape}. */
    record Shaped(long serial) implements Notice {}

    record CannotShape(String cause) implements Notice {}

    /** The replica's process has bound its port. Each process takes a free one unless it is given one. */
    record Listening(Address address) implements Notice {}

    record Reports(List<Report> reports) implements Notice {}

    /** From a load generator: an encoded parcel for its run. */
    record Parcel(Bytes parcel) implements Notice {}

    /** The next piece of what the replica's processes printed. */
    record Log(String text) implements Notice {}

    /** The supervisor has given up on its replica. */
    record CannotStart(String cause) implements Notice {}

    /** The supervisor's pod is being terminated, so it asks to be dismissed. */
    record Terminating() implements Notice {}

    /** The last notice after a dismissal: the replica's process is gone, and all that it reported has been sent. */
    record Goodbye() implements Notice {}
}
