package dev.faultline.crds.generate;

import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRule;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRuleBuilder;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A named part of a schema. The entries of a list have no name. */
record Field(String name, JSONSchemaProps schema) {
    /** Fails the build if a record has lost a field that a rule names. */
    Field get(String child) {
        return new Field(child, Objects.requireNonNull(schema.getProperties().get(child), child));
    }

    Field entry() {
        return new Field("", schema.getItems().getSchema());
    }

    Stream<Field> children() {
        return schema.getProperties().keySet().stream().map(this::get);
    }

    /** This field and all that are below it. */
    Stream<Field> tree() {
        Stream<Field> below = schema.getItems() == null ? children() : Stream.of(entry());
        return Stream.concat(Stream.of(this), below.flatMap(Field::tree));
    }

    Field require(String child) {
        schema.setRequired(List.of(child));
        return get(child);
    }

    /** Adds a rule in the Common Expression Language. */
    ValidationRule check(String expression, String message) {
        ValidationRule rule = new ValidationRuleBuilder()
                .withRule(expression)
                .withMessage(message)
                .build();
        schema.setXKubernetesValidations(Stream.concat(schema.getXKubernetesValidations().stream(), Stream.of(rule))
                .toList());
        return rule;
    }
}
