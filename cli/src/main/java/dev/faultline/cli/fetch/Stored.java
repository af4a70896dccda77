package dev.faultline.cli.fetch;

import java.io.IOException;

/** A result in a cluster, which needs neither its resource nor the operator. */
public sealed interface Stored permits StoredResult, StoredCampaign {
    /** Of the resource that it came from. */
    String name();

    /** Tells the results of one name apart. */
    String id();

    /** Deletes its volumes, once no pod writes to them. */
    void remove() throws IOException, InterruptedException;
}
