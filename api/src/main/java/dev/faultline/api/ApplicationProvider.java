package dev.faultline.api;

import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/** Creates an application and its clients. Implementations are found by {@link java.util.ServiceLoader}. */
public interface ApplicationProvider extends Provider {
    /**
     * What the clients of one load generator share.
     *
     * @param random follows from the experiment's seed
     */
    record ClientSetup(Parameters parameters, int payloadBytes, RandomGenerator random) {}

    /** The most that {@link Application#save} may come to write. An experiment whose state cannot be sent is refused. */
    default long maxStateBytes(Parameters parameters, int payloadBytes) {
        return 0;
    }

    Application createApplication(Parameters parameters);

    /** Returns a source of clients by id. Ids count from zero, and a client is created when all others are busy. */
    IntFunction<ClientEmulator> createClients(ClientSetup setup);
}
