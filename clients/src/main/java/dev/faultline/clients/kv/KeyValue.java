package dev.faultline.clients.kv;

import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Memory;
import dev.faultline.api.Parameter;
import dev.faultline.api.Parameters;
import dev.faultline.api.Variable;
import dev.faultline.clients.Payloads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;

/** A store of numbered keys, with the read and write mixes of YCSB. */
public final class KeyValue implements ApplicationProvider {
    private static final String CUSTOM = "custom";
    private static final String ZIPFIAN = "zipfian";
    private static final Map<String, Double> YCSB_READS = Map.of("ycsb-a", 0.5, "ycsb-b", 0.95, "ycsb-c", 1.0);

    private static final Parameter.Count KEYS =
            new Parameter.Count("keys", 1000, 1, 1_000_000, "how many keys there are");
    private static final Parameter.Share READS = new Parameter.Share("reads", 0.5, "the share of requests that read");
    private static final Parameter.Choice DISTRIBUTION = new Parameter.Choice(
            "distribution",
            "uniform",
            List.of("uniform", ZIPFIAN),
            "how keys are drawn; Zipfian has the exponent 0.99");
    private static final Parameter.Choice MIX = new Parameter.Choice(
            "mix",
            CUSTOM,
            List.of(CUSTOM, "ycsb-a", "ycsb-b", "ycsb-c"),
            "instead of reads and distribution: 50%, 95% or 100% reads of Zipfian keys");

    @Override
    public String name() {
        return "kv";
    }

    @Override
    public String description() {
        return "A key-value store whose values have payloadBytes; what its clients see is checked for linearizability";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(KEYS, READS, DISTRIBUTION, MIX);
    }

    @Override
    public Parameters settle(Parameters given) {
        Double reads = YCSB_READS.get(given.get(MIX));
        if (reads == null) {
            return given;
        }
        var settled = new HashMap<>(given.values());
        new TreeMap<String, Object>(Map.of(READS.name(), reads, DISTRIBUTION.name(), ZIPFIAN))
                .forEach((name, value) -> {
                    if (!settled.computeIfAbsent(name, _ -> value).equals(value)) {
                        throw new IllegalArgumentException(
                                "the mix " + given.get(MIX) + " sets another value for " + name);
                    }
                });
        return new Parameters(settled);
    }

    @Override
    public List<Variable> variables(Parameters parameters) {
        return List.of(versions(parameters));
    }

    @Override
    public long maxStateBytes(Parameters parameters, int payloadBytes) {
        return (long) parameters.get(KEYS) * (Store.BYTES_PER_KEY + payloadBytes);
    }

    @Override
    public Application createApplication(Parameters parameters) {
        return createApplication(parameters, Memory.PLAIN);
    }

    @Override
    public Application createApplication(Parameters parameters, Memory memory) {
        return new Store(memory.longs(versions(parameters)));
    }

    private static Variable versions(Parameters parameters) {
        return new Variable("version", parameters.get(KEYS), "how often each key has been written");
    }

    @Override
    public int mostGenerators(Parameters parameters) {
        return parameters.get(KEYS);
    }

    /** Each generator has keys of its own, so that it sees all that happens to them. */
    @Override
    public IntFunction<ClientEmulator> createClients(ClientSetup setup) {
        int keys = setup.parameters().get(KEYS);
        int own = Math.ceilDiv(keys - setup.generator(), setup.generators());
        ToIntFunction<RandomGenerator> rank =
                setup.parameters().get(DISTRIBUTION).equals(ZIPFIAN)
                        ? new Zipfian(own)::draw
                        : random -> random.nextInt(own);
        ToIntFunction<RandomGenerator> draw =
                random -> rank.applyAsInt(random) * setup.generators() + setup.generator();
        var shared = new Client.Shared(
                setup, setup.parameters().get(READS), draw, new Payloads(setup), new KeyHistory[keys]);
        return _ -> new Client(shared);
    }
}
