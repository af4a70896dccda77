package dev.faultline.core;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.Parameter;
import dev.faultline.api.Parameters;
import dev.faultline.api.ProtocolProvider;
import dev.faultline.api.Provider;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.memory.MemoryFaults;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.ExperimentPlan.Plugin;
import dev.faultline.model.planning.PluginRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;

/** The algorithms and applications that are installed. */
public final class Catalog implements PluginRules {
    private static final long MIB = 1 << 20;
    /** A snapshot travels as one message, with room to spare for what the runtime adds. */
    private static final long MOST_STATE_MIB = Wire.MAX_MESSAGE_BYTES / MIB / 2;

    private final SortedMap<String, AlgorithmProvider<?>> algorithms;
    private final SortedMap<String, ApplicationProvider> applications;

    public Catalog(List<AlgorithmProvider<?>> algorithms, List<ApplicationProvider> applications) {
        this.algorithms = byName(algorithms);
        this.applications = byName(applications);
    }

    /** Finds the providers on the class path. */
    public static Catalog load() {
        return load(List.of());
    }

    /** Finds the providers on the class path, and adds those of the jars. */
    public static Catalog load(List<PluginJar> jars) {
        var algorithms = new ArrayList<AlgorithmProvider<?>>();
        ServiceLoader.load(AlgorithmProvider.class).forEach(algorithms::add);
        ServiceLoader.load(ProtocolProvider.class).forEach(general -> algorithms.add(GeneralAlgorithm.of(general)));
        var applications = new ArrayList<ApplicationProvider>();
        ServiceLoader.load(ApplicationProvider.class).forEach(applications::add);
        for (Provider provider :
                jars.stream().flatMap(jar -> jar.providers().stream()).toList()) {
            if (provider instanceof AlgorithmProvider<?> algorithm) {
                algorithms.add(algorithm);
            }
            if (provider instanceof ProtocolProvider<?, ?> general) {
                algorithms.add(GeneralAlgorithm.of(general));
            }
            if (provider instanceof ApplicationProvider application) {
                applications.add(application);
            }
        }
        return new Catalog(algorithms, applications);
    }

    /** Those that order requests, by name. */
    public List<AlgorithmProvider<?>> algorithms() {
        return algorithms.values().stream()
                .filter(algorithm -> !(algorithm instanceof GeneralAlgorithm))
                .toList();
    }

    /** The general protocols, by name. */
    public List<AlgorithmProvider<?>> protocols() {
        return algorithms.values().stream()
                .filter(GeneralAlgorithm.class::isInstance)
                .toList();
    }

    /** By name. */
    public List<ApplicationProvider> applications() {
        return List.copyOf(applications.values());
    }

    /** Throws {@link BadInput} that suggests the nearest known name. */
    public AlgorithmProvider<?> algorithmNamed(String name) {
        return find(algorithms, "", "algorithm", name);
    }

    public ApplicationProvider applicationNamed(String name) {
        return find(applications, "", "application", name);
    }

    /** Loads what the plan names. A parameter that the plan leaves out has its default. */
    public Deployment deploy(ExperimentPlan plan) {
        AlgorithmProvider<?> algorithm =
                find(algorithms, "algorithm", plan.algorithm().name());
        ApplicationProvider application =
                find(applications, "application", plan.application().name());
        return new Deployment(
                plan,
                algorithm,
                parse(algorithm, plan.algorithm().parameters()),
                application,
                parse(application, plan.application().parameters()));
    }

    @Override
    public Algorithm algorithm(String name, Map<String, String> parameters) {
        AlgorithmProvider<?> provider = find(algorithms, "algorithm", name);
        return new Algorithm(
                complete(provider, parameters),
                provider.faultModel().fewestReplicas(1) - 1,
                provider.hasLeader(),
                provider instanceof GeneralAlgorithm);
    }

    @Override
    public Plugin application(String name, Map<String, String> parameters, int payloadBytes) {
        ApplicationProvider provider = find(applications, "application", name);
        long stateBytes = provider.maxStateBytes(parse(provider, parameters), payloadBytes);
        if (stateBytes > MOST_STATE_MIB * MIB) {
            throw new BadInput(
                    "parameters",
                    "the state of %s could grow to %d MiB, and the limit is %d MiB"
                            .formatted(name, Math.ceilDiv(stateBytes, MIB), MOST_STATE_MIB),
                    "lower its parameters or workload.payloadBytes");
        }
        return complete(provider, parameters);
    }

    @Override
    public List<String> messageTypes(String algorithm) {
        return Codec.of(find(algorithms, "algorithm", algorithm).messageType()).typeNames();
    }

    @Override
    public void checkGenerators(ExperimentPlan experiment) {
        ApplicationProvider provider =
                find(applications, "application", experiment.application().name());
        int most =
                provider.mostGenerators(parse(provider, experiment.application().parameters()));
        if (experiment.workload().generators() > most) {
            throw new BadInput(
                    "spec.workload.generators",
                    "the clients of %s, with these parameters, can be shared among at most %d"
                            .formatted(provider.name(), most),
                    "lower it; a plug-in allows more by overriding mostGenerators");
        }
    }

    @Override
    public void checkMemoryFault(ExperimentPlan experiment, Effect.Memory fault) {
        MemoryFaults.check(fault, deploy(experiment).variables());
    }

    /** The provider's own, and those that the runtime gives every algorithm. */
    public static List<Parameter<?>> parametersOf(Provider provider) {
        var parameters = new ArrayList<Parameter<?>>(provider.parameters());
        if (provider instanceof AlgorithmProvider && !(provider instanceof GeneralAlgorithm)) {
            parameters.add(AlgorithmProvider.SIGNED_REQUESTS);
        }
        return parameters;
    }

    private static Plugin complete(Provider provider, Map<String, String> given) {
        Parameters values = parse(provider, given);
        var spelled = new LinkedHashMap<String, String>();
        for (Parameter<?> parameter : parametersOf(provider)) {
            spelled.put(parameter.name(), ParameterText.format(values.get(parameter)));
        }
        return new Plugin(provider.name(), Collections.unmodifiableMap(spelled));
    }

    /** Throws {@link BadInput} for a value that the provider does not take, alone or beside the others. */
    public static Parameters parse(Provider provider, Map<String, String> given) {
        var known = new LinkedHashMap<String, Parameter<?>>();
        parametersOf(provider).forEach(parameter -> known.put(parameter.name(), parameter));
        var values = new HashMap<String, Object>();
        given.forEach((name, text) -> {
            String field = "parameters." + name;
            Parameter<?> parameter = known.get(name);
            if (parameter == null) {
                throw Names.unknown(field, provider.name() + " parameter", name, known.keySet());
            }
            try {
                values.put(name, ParameterText.parse(parameter, text));
            } catch (BadInput refusal) {
                throw refusal.at(field);
            }
        });
        try {
            return provider.settle(new Parameters(values));
        } catch (IllegalArgumentException contradiction) {
            throw new BadInput(
                    "parameters", String.valueOf(contradiction.getMessage()), "change or remove one of them");
        }
    }

    private static <P extends Provider> P find(Map<String, P> providers, String what, String name) {
        return find(providers, "name", what, name);
    }

    private static <P extends Provider> P find(Map<String, P> providers, String field, String what, String name) {
        P provider = providers.get(name);
        if (provider == null) {
            throw Names.unknown(field, what, name, providers.keySet());
        }
        return provider;
    }

    private static <P extends Provider> SortedMap<String, P> byName(List<P> providers) {
        var byName = new TreeMap<String, P>();
        for (P provider : providers) {
            P other = byName.put(provider.name(), provider);
            if (other != null) {
                throw new BadInput(
                        "%s and %s are both named %s"
                                .formatted(
                                        other.getClass().getName(),
                                        provider.getClass().getName(),
                                        Names.quote(provider.name())),
                        "rename one");
            }
        }
        return byName;
    }
}
