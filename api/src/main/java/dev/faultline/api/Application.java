package dev.faultline.api;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;

/** The replicated state machine. It must be deterministic. */
public interface Application {
    /** The most bytes that a request or a reply may have. */
    int MAX_MESSAGE_BYTES = (1 << 20) + 1024;

    /**
     * Executes one request. Both buffers are lent for the call only.
     *
     * @param request holds the request between its position and its limit
     * @param reply takes the reply, if any, from its position on
     */
    void execute(ByteBuffer request, ByteBuffer reply);

    /** Says how the state breaks the application's invariant, if it does. It is asked whenever the state is saved. */
    default Optional<String> brokenInvariant() {
        return Optional.empty();
    }

    /** Writes the whole state. Equal states must give equal bytes: the safety check compares them. */
    void save(DataOutput out) throws IOException;

    /** Replaces the whole state with what {@link #save} wrote. */
    void load(DataInput in) throws IOException;
}
