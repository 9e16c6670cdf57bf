package dev.mooring.server;

import dev.mooring.internal.Engine;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.internal.table.TableDefinition;
import dev.mooring.spi.Kind;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.View;
import org.jspecify.annotations.Nullable;

/** Creates, stages and registers tables and views. */
final class CreateRoutes {
  private final Engine engine;
  private final Confinement confinement;
  private final MetadataReplies replies;

  CreateRoutes(Engine engine, Confinement confinement, MetadataReplies replies) {
    this.engine = engine;
    this.confinement = confinement;
    this.replies = replies;
  }

  void addTo(Router router) {
    router.write(Endpoint.V1_CREATE_TABLE, this::createTable);
    router.write(Endpoint.V1_REGISTER_TABLE, this::registerTable);
    if (engine.store().offers(Kind.VIEW)) {
      router.write(Endpoint.V1_CREATE_VIEW, this::createView);
      router.write(Endpoint.V1_REGISTER_VIEW, this::registerView);
    }
  }

  private Reply createTable(Call call) {
    CreateTableRequest request = call.body(CreateTableRequest.class);
    checkPlaces(request.location(), request.properties());
    TableIdentifier name = TableIdentifier.of(call.namespace(), request.name());
    TableDefinition definition =
        engine
            .defineTable(name, request.schema())
            .withPartitionSpec(Call.checked(request::spec))
            .withSortOrder(Call.checked(request::writeOrder))
            .withLocation(request.location())
            .withProperties(request.properties());
    Call.checked(definition::unplacedDraft);
    if (!request.stageCreate()) {
      return replies.of(metadataOf(definition.create()));
    }
    TableMetadata staged = metadataOf(definition.createTransaction().table());
    checkPlaces(staged.location(), staged.properties());
    return replies.of(staged);
  }

  private Reply createView(Call call) {
    CreateViewRequest request = call.body(CreateViewRequest.class);
    checkPlaces(request.location(), request.properties());
    if (request.viewVersion().representations().isEmpty()) {
      throw new BadRequestException("A view needs a query");
    }
    View view =
        engine
            .defineView(TableIdentifier.of(call.namespace(), request.name()))
            .withVersion(request.viewVersion())
            .withSchema(request.schema())
            .withProperties(request.properties())
            .withLocation(request.location())
            .create();
    return replies.of(((BaseView) view).operations().current());
  }

  private Reply registerTable(Call call) {
    RegisterTableRequest request = call.body(RegisterTableRequest.class);
    TableIdentifier name = TableIdentifier.of(call.namespace(), request.name());
    return register(name, Kind.TABLE, request.metadataLocation(), request.overwrite());
  }

  private Reply registerView(Call call) {
    RegisterViewRequest request = call.body(RegisterViewRequest.class);
    TableIdentifier name = TableIdentifier.of(call.namespace(), request.name());
    NameChecks.checkNotHeldByOtherKind(engine.store(), name, Kind.VIEW);
    return register(name, Kind.VIEW, request.metadataLocation(), false);
  }

  private Reply register(TableIdentifier name, Kind kind, String location, boolean overwrite) {
    confinement.check(location);
    try {
      return replies.of(
          engine
              .registrations()
              .register(
                  name,
                  kind,
                  location,
                  overwrite,
                  file -> checkPlaces(file.directory(), file.properties())));
    } catch (RuntimeException e) {
      if (Failures.isMalformedFile(e) || Failures.isBadPath(e)) {
        throw new BadRequestException("Cannot register %s: %s is no metadata file", name, location);
      }
      throw e;
    }
  }

  private void checkPlaces(@Nullable String location, Map<String, String> properties) {
    Call.checkNoNulls(properties.values());
    Optional.ofNullable(location).ifPresent(confinement::check);
    confinement.checkProperties(properties);
  }

  private static TableMetadata metadataOf(Table table) {
    return ((BaseTable) table).operations().current();
  }
}
