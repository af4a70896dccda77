package dev.faultline.api;

import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/** Creates an application and its clients. Implementations are found by {@link java.util.ServiceLoader}. */
public interface ApplicationProvider extends Provider {
    /**
     * What the clients of one load generator share.
     *
     * @param random follows from the experiment's seed
     * @param anomalies takes what no correct system could have replied, in words that follow "What the clients saw is".
     *     That violates the run's safety
     * @param generator which of the run's {@code generators} this is, from zero. Each is a process of its own
     */
    record ClientSetup(
            Parameters parameters,
            int payloadBytes,
            RandomGenerator random,
            Consumer<String> anomalies,
            int generator,
            int generators) {
        /** That of a run's only generator. */
        public ClientSetup(
                Parameters parameters, int payloadBytes, RandomGenerator random, Consumer<String> anomalies) {
            this(parameters, payloadBytes, random, anomalies, 0, 1);
        }
    }

    /**
     * The most load generators that may run these clients. Raise it unless the clients check their replies against each
     * other's, since those of one generator do not see what the others do.
     */
    default int mostGenerators(Parameters parameters) {
        return 1;
    }

    /** The most that {@link Application#save} may come to write. An experiment whose state cannot be sent is refused. */
    default long maxStateBytes(Parameters parameters, int payloadBytes) {
        return 0;
    }

    Application createApplication(Parameters parameters);

    /** What a replica calls. Override it if the application has {@link #variables}. */
    default Application createApplication(Parameters parameters, Memory memory) {
        return createApplication(parameters);
    }

    /** Returns a source of clients by id. Ids count from zero, and a client is created when all others are busy. */
    IntFunction<ClientEmulator> createClients(ClientSetup setup);

    /**
     * The gaps between the requests of an open loop, in units of 1/rate, so with a mean of one. Override it for bursts.
     *
     * @param configured draws as {@code workload.arrivals} says
     */
    default DoubleSupplier gaps(ClientSetup setup, DoubleSupplier configured) {
        return configured;
    }
}
