package dev.faultline.core.storage;

import dev.faultline.core.codec.Pieces;
import java.nio.ByteBuffer;
import java.util.function.ObjIntConsumer;

/** Append-only storage in numbered segments. An entry survives a kill of the process whole or not at all. */
public interface Journal {
    /** Passes each entry with its segment, oldest first. It is called once, before any other call. */
    void replay(ObjIntConsumer<ByteBuffer> reader);

    /** Stores the entry, and returns the segment that holds it. Segments never go down. */
    int append(Pieces entry);

    /** Deletes the segments below this one, oldest first. */
    void dropBelow(int segment);
}
