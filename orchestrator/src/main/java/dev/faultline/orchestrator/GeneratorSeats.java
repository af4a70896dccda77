package dev.faultline.orchestrator;

import dev.faultline.api.Bytes;
import dev.faultline.core.Conditions;
import dev.faultline.driver.Directive;
import dev.faultline.driver.Dispatch;
import dev.faultline.driver.Generators;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.replica.control.Address;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The connections of the load generators beside the orchestrator's own. The run's thread owns it. */
final class GeneratorSeats {
    private final ExperimentPlan plan;
    private final Map<Integer, Contact> contacts = new HashMap<>();
    private final Map<Integer, Address> addresses = new HashMap<>();
    private @Nullable Conditions conditions;

    GeneratorSeats(ExperimentPlan plan) {
        this.plan = plan;
    }

    /** For any thread. */
    boolean owns(Contact contact) {
        return numberOf(contact) > 0 && numberOf(contact) < plan.workload().generators();
    }

    private static int numberOf(Contact contact) {
        return contact.replica() - GeneratorMain.FIRST_ID;
    }

    void connected(Contact contact, Generators run) {
        Contact earlier = contacts.get(numberOf(contact));
        if (earlier != null) {
            earlier.send(new Order.Dismiss());
            lost(earlier, "another process took its place", run);
        }
        if (run.haveStarted()) {
            contact.send(new Order.Dismiss());
            return;
        }
        contacts.put(numberOf(contact), contact);
        contact.send(new Order.Assign(plan));
        if (conditions != null) {
            contact.send(new Order.Apply(conditions));
        }
        contact.send(new Order.Peers(addresses));
        run.connected(numberOf(contact));
    }

    /** @param ending the run is about to end, so a pod that is terminated must stay for its last requests */
    void heard(Contact contact, Notice notice, boolean ending, Generators run) {
        if (!contact.equals(contacts.get(numberOf(contact)))) {
            return;
        }
        if (notice instanceof Notice.Parcel(Bytes encoded)) {
            run.take(numberOf(contact), Dispatch.Parcel.CODEC.decode(ByteBuffer.wrap(encoded.toArray())));
        } else if (notice instanceof Notice.Terminating && !ending) {
            contact.send(new Order.Dismiss());
            lost(contact, "its pod was terminated", run);
        }
    }

    void lost(Contact contact, String cause, Generators run) {
        if (contacts.remove(numberOf(contact), contact)) {
            run.lost(numberOf(contact), cause);
        }
    }

    void apply(Conditions next) {
        conditions = next;
        contacts.values().forEach(contact -> contact.send(new Order.Apply(next)));
    }

    void publish(int replica, Address address) {
        addresses.put(replica, address);
        contacts.values().forEach(contact -> contact.send(new Order.Peers(Map.of(replica, address))));
    }

    void direct(int generator, Directive directive) {
        Contact contact = contacts.get(generator);
        if (contact != null) {
            contact.send(new Order.Direct(Bytes.wrap(Directive.CODEC.encode(directive))));
        }
    }
}
