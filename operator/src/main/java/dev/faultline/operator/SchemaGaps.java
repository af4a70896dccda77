package dev.faultline.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;

/** What a resource's records have and a schema lacks. A schema that has more, as during an upgrade, lacks nothing. */
final class SchemaGaps {
    private static final ObjectMapper JSON = new ObjectMapper();

    private SchemaGaps() {}

    static List<String> of(Class<?> kind, JsonNode schema) {
        Type[] specAndStatus = ((ParameterizedType) kind.getGenericSuperclass()).getActualTypeArguments();
        JsonNode fields = schema.path("properties");
        return Stream.concat(
                        in("spec", specAndStatus[0], fields.path("spec")),
                        in("status", specAndStatus[1], fields.path("status")))
                .toList();
    }

    private static Stream<String> in(String path, Type type, JsonNode schema) {
        if (type.equals(Void.class)
                || schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
            return Stream.empty();
        }
        if (schema.isMissingNode()) {
            return Stream.of(path);
        }
        return switch (type) {
            case ParameterizedType list
            when list.getRawType().equals(List.class) ->
                in(path + "[]", list.getActualTypeArguments()[0], schema.path("items"));
            case Class<?> record
            when record.isRecord() ->
                Stream.of(record.getRecordComponents())
                        .flatMap(field -> in(
                                path + "." + field.getName(),
                                field.getGenericType(),
                                schema.path("properties").path(field.getName())));
            case Class<?> choice
            when choice.isEnum() && schema.has("enum") ->
                Stream.of(choice.getEnumConstants())
                        .map(JSON::<JsonNode>valueToTree)
                        .filter(value -> schema.path("enum").valueStream().noneMatch(value::equals))
                        .map(value -> path + ": " + value.asText());
            default -> Stream.empty();
        };
    }
}
