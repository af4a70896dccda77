package dev.faultline.crds.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.faultline.model.Names;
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

    boolean has(String child) {
        return schema.getProperties().containsKey(child);
    }

    /** The values of a mapping. */
    Field value() {
        return new Field("", schema.getAdditionalProperties().getSchema());
    }

    Stream<Field> named(String wanted) {
        return tree().filter(field -> field.name.equals(wanted));
    }

    Field require(String child) {
        schema.setRequired(
                Stream.concat(schema.getRequired().stream(), Stream.of(child)).toList());
        return get(child);
    }

    Field describe(String description) {
        schema.setDescription(description);
        return this;
    }

    Field within(double min, double max) {
        schema.setMinimum(min);
        schema.setMaximum(max);
        return this;
    }

    Field entries(long fewest, long most) {
        schema.setMinItems(fewest == 0 ? null : fewest);
        schema.setMaxItems(most);
        return this;
    }

    Field notEmpty() {
        schema.setMinItems(1L);
        return this;
    }

    Field longest(long characters) {
        schema.setMaxLength(characters);
        return this;
    }

    /**
     * A refusal quotes the pattern, so that begins with words in a group that matches nothing. A rule could have its own
     * message, but the server prices a match on a number-or-string at the size of the largest request.
     */
    Field matching(String words, String pattern) {
        schema.setPattern("(" + words + "){0}^" + pattern + "$");
        return this;
    }

    void oneOf(List<String> words) {
        schema.setEnum(words.stream().<JsonNode>map(TextNode::new).toList());
    }

    void oneOf(Class<? extends Enum<?>> type) {
        oneOf(Stream.of(type.getEnumConstants()).map(Names::spelling).toList());
    }

    Field intOrString() {
        schema.setType(null);
        schema.setXKubernetesIntOrString(true);
        return this;
    }

    Field anyType() {
        schema.setType(null);
        schema.setXKubernetesPreserveUnknownFields(true);
        return this;
    }

    /** Adds a rule whose refusal names a field below this one. */
    void checkAt(String path, String expression, String message) {
        check(expression, message).setFieldPath("." + path);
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
