package dev.faultline.clients.bank;

import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Memory;
import dev.faultline.api.Parameter;
import dev.faultline.api.Parameters;
import dev.faultline.api.Variable;
import dev.faultline.clients.Payloads;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/** Accounts between which clients move money. */
public final class Bank implements ApplicationProvider {
    private static final Parameter.Count ACCOUNTS =
            new Parameter.Count("accounts", 1000, 2, 10_000_000, "how many accounts there are");
    private static final Parameter.Count BALANCE =
            new Parameter.Count("balance", 1000, 1, 1_000_000_000, "what each account starts with");
    private static final Parameter.Time THINK_TIME = new Parameter.Time(
            "thinkTime", Duration.ZERO, "the mean of a client's pause between two sessions, drawn exponentially");

    @Override
    public String name() {
        return "bank";
    }

    @Override
    public String description() {
        return "Sessions that read a balance and then move a part of it; the total is checked";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ACCOUNTS, BALANCE, THINK_TIME);
    }

    @Override
    public List<Variable> variables(Parameters parameters) {
        return List.of(balances(parameters));
    }

    @Override
    public long maxStateBytes(Parameters parameters, int payloadBytes) {
        return (long) Long.BYTES * parameters.get(ACCOUNTS);
    }

    @Override
    public Application createApplication(Parameters parameters) {
        return createApplication(parameters, Memory.PLAIN);
    }

    @Override
    public Application createApplication(Parameters parameters, Memory memory) {
        return new Accounts(memory.longs(balances(parameters)), parameters.get(BALANCE));
    }

    private static Variable balances(Parameters parameters) {
        return new Variable("balance", parameters.get(ACCOUNTS), "each account's balance");
    }

    @Override
    public int mostGenerators(Parameters parameters) {
        return Integer.MAX_VALUE;
    }

    @Override
    public IntFunction<ClientEmulator> createClients(ClientSetup setup) {
        var payloads = new Payloads(setup);
        int accounts = setup.parameters().get(ACCOUNTS);
        Duration thinkTime = setup.parameters().get(THINK_TIME);
        return _ -> new Customer(setup.random(), accounts, thinkTime, payloads);
    }
}
