package dev.faultline.core.codec;

import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the coder of a type by reflection. */
final class Derivation {
    /** By type, and then by the coders of its type arguments. */
    private final Map<Class<?>, Map<List<Coder>, Coder>> records = new HashMap<>();

    private final Predicate<Class<?>> frequent;

    /** @param frequent accepts the records whose coders are to be fast, rather than quickly made */
    Derivation(Predicate<Class<?>> frequent) {
        this.frequent = frequent;
    }

    /** @param variables the coders of the enclosing record's type variables */
    Coder coderOf(Type type, Map<Type, Coder> variables) {
        return switch (type) {
            case Class<?> plain -> coderOf(plain, List.of());
            case ParameterizedType generic ->
                coderOf(
                        (Class<?>) generic.getRawType(),
                        Stream.of(generic.getActualTypeArguments())
                                .map(argument -> coderOf(argument, variables))
                                .toList());
            case TypeVariable<?> variable ->
                variables.containsKey(variable) ? variables.get(variable) : coderOf(variable.getBounds()[0], variables);
            default -> throw unsupported(type);
        };
    }

    private Coder coderOf(Class<?> type, List<Coder> arguments) {
        Scalar scalar = Scalar.BY_TYPE.get(type);
        if (scalar != null) {
            return scalar;
        } else if (type == Batch.class) {
            return new Containers.OfBatch(new Containers.OfList(coderOf(Bundle.class, List.of())));
        } else if (type == Optional.class && arguments.size() == 1) {
            return new Containers.OfOptional(arguments.getFirst());
        } else if (type == List.class && arguments.size() == 1) {
            return new Containers.OfList(arguments.getFirst());
        } else if (type == Map.class && arguments.size() == 2) {
            return new Containers.OfMap(arguments.getFirst(), arguments.getLast());
        } else if (type.isEnum()) {
            return new Containers.OfEnum(List.of(type.getEnumConstants()));
        } else if (type.isRecord()) {
            return recordCoder(type, arguments);
        } else if (type.isInterface() && type.isSealed()) {
            return sealedCoder(type, arguments);
        }
        throw unsupported(type);
    }

    private Coder recordCoder(Class<?> type, List<Coder> arguments) {
        Map<List<Coder>, Coder> instances = records.computeIfAbsent(type, _ -> new HashMap<>());
        Coder known = instances.get(arguments);
        if (known != null) {
            return known;
        }
        var coder = new RecordCoder(type);
        instances.put(arguments, coder);
        var variables = new HashMap<Type, Coder>();
        for (int i = 0; i < arguments.size(); i++) {
            variables.put(type.getTypeParameters()[i], arguments.get(i));
        }
        var components = new ArrayList<Coder>();
        for (RecordComponent component : type.getRecordComponents()) {
            try {
                components.add(coderOf(component.getGenericType(), variables));
            } catch (IllegalArgumentException e) {
                String place = type.getSimpleName() + "." + component.getName();
                throw new IllegalArgumentException(place + ": " + e.getMessage(), e);
            }
        }
        coder.define(components, frequent.test(type));
        return coder;
    }

    private Coder sealedCoder(Class<?> type, List<Coder> arguments) {
        List<Class<?>> leaves = leavesOf(type);
        if (leaves.size() > Containers.OfSealed.MAX_TYPES) {
            throw new IllegalArgumentException(
                    type.getSimpleName() + " has more than " + Containers.OfSealed.MAX_TYPES + " types");
        }
        return new Containers.OfSealed(
                leaves,
                leaves.stream()
                        .map(leaf -> coderOf(leaf, inherited(leaf, type, arguments)))
                        .toList());
    }

    /** A generic leaf gets the arguments of its interface, if it passes on its own variables as they are. */
    private static List<Coder> inherited(Class<?> leaf, Class<?> parent, List<Coder> arguments) {
        boolean passesOn = Stream.of(leaf.getGenericInterfaces())
                .anyMatch(declared -> declared instanceof ParameterizedType generic
                        && generic.getRawType().equals(parent)
                        && Arrays.equals(generic.getActualTypeArguments(), leaf.getTypeParameters()));
        return passesOn ? arguments : List.of();
    }

    /** Sorted by name, since reflection promises no order. */
    static List<Class<?>> leavesOf(Class<?> type) {
        if (!type.isInterface() || !type.isSealed()) {
            return List.of(type);
        }
        return Stream.of(type.getPermittedSubclasses())
                .flatMap(permitted -> leavesOf(permitted).stream())
                .distinct()
                .sorted(Comparator.comparing(Class::getName))
                .toList();
    }

    private static IllegalArgumentException unsupported(Type type) {
        return new IllegalArgumentException(type.getTypeName() + " has no encoding; use boolean, int, long, double, "
                + "String, Bytes, Batch, Duration, Optional, List, Map, an enum, a record or a sealed interface");
    }
}
