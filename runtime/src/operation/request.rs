//! A request, to and from its operation's struct.

use http::header::CONTENT_TYPE;
use http::{HeaderMap, Method, Request, StatusCode, Uri};

use super::descriptor::{Body, Codec, Location, Route};
use super::fault::{Fault, HttpError, Place, misspelled};
use super::pairs::{self, Pairs};
use super::parameters::members_of;
use super::response::OperationResponse;
use super::text::Escape;
use super::{body, headers, media, path};
use crate::error::{Error, Rule};
use crate::read::Exact;
use crate::read::survey::read_or_list;
use crate::read::tolerant::expect_valid;
use crate::value::Node;

/// The struct of any operation, so that sending one is written once.
///
/// ```
/// use exactify_runtime::{HttpError, Operation, OperationResponse, http};
///
/// fn send<O: Operation>(
///     operation: &O,
///     transport: impl Fn(http::Request<Vec<u8>>) -> http::Response<Vec<u8>>,
/// ) -> Result<O::Response, HttpError> {
///     O::Response::from_http(transport(operation.to_http()?))
/// }
/// ```
pub trait Operation: Sized {
    /// The enum of its responses.
    type Response: OperationResponse;

    /// Its `operationId`, or else its method and its path.
    const ID: &'static str;

    /// Its method, such as `GET`.
    const METHOD: &'static str;

    /// Its path as the description has it, such as `/pets/{id}`.
    const PATH: &'static str;

    /// Writes the request. Its target is a path and a query, to which you add the server's address.
    ///
    /// # Errors
    ///
    /// If a value breaks its schema, or cannot be sent in its place without changing the request's meaning.
    fn to_http(&self) -> Result<Request<Vec<u8>>, HttpError>;

    /// Reads a request. Parameters and headers that the description lacks are passed over.
    ///
    /// # Errors
    ///
    /// With every fault and its place.
    fn from_http(request: Request<impl AsRef<[u8]>>) -> Result<Self, HttpError>;
}

/// A generated operation.
pub trait Routed: Exact {
    type Response: OperationResponse;

    const ROUTE: &'static Route;
}

impl<T: Routed> Operation for T {
    type Response = <T as Routed>::Response;

    const ID: &'static str = T::ROUTE.id;
    const METHOD: &'static str = T::ROUTE.method;
    const PATH: &'static str = T::ROUTE.path;

    fn to_http(&self) -> Result<Request<Vec<u8>>, HttpError> {
        let value = expect_valid(self).and_then(|()| Node::of(self, 0));
        let value = value.map_err(|error| HttpError::of_struct(Vec::new(), vec![error], T::ROUTE.parameters))?;
        write(T::ROUTE, &value, T::SECRET_KEYS)
    }

    fn from_http(request: Request<impl AsRef<[u8]>>) -> Result<Self, HttpError> {
        let (value, faults) =
            read(T::ROUTE, request.method(), request.uri(), request.headers(), request.body().as_ref())?;
        match read_or_list(&value) {
            Ok(operation) if faults.is_empty() => Ok(operation),
            outcome => Err(HttpError::of_struct(faults, outcome.err().unwrap_or_default(), T::ROUTE.parameters)),
        }
    }
}

/// The id of the route for `method` and `path` that has the most fixed text, and the first among equals.
pub fn find(routes: &[&Route], method: &Method, path: &str) -> Option<&'static str> {
    let candidates = routes.iter().rev().filter(|route| route.method == method.as_str());
    let matching = candidates.filter_map(|route| Some((path::fixed_length(route, path)?, route.id)));
    matching.max_by_key(|&(length, _)| length).map(|(_, id)| id)
}

/// The same, with the error that a server answers with.
pub fn route_to(routes: &[&Route], method: &Method, path: &str) -> Result<&'static str, HttpError> {
    find(routes, method, path)
        .ok_or_else(|| unrouted(routes.iter().any(|route| path::fixed_length(route, path).is_some())))
}

fn unrouted(has_path: bool) -> HttpError {
    let (status, part) =
        if has_path { (StatusCode::METHOD_NOT_ALLOWED, "method") } else { (StatusCode::NOT_FOUND, "path") };
    HttpError::new(status, Place::Start, misspelled(format_args!("there is no operation for this {part}")))
}

fn write(route: &'static Route, request: &Node, secrets: &[&str]) -> Result<Request<Vec<u8>>, HttpError> {
    let (mut query, mut cookies, mut message) = (Vec::new(), Vec::new(), Request::new(Vec::new()));
    for parameter in route.parameters {
        let Some(value) = request.get(parameter.key) else { continue };
        let written = match parameter.location {
            Location::Path => Ok(()),
            Location::Query => pairs::write(parameter, value, route.parameters, &mut query),
            Location::Header => headers::write(parameter, value, secrets, message.headers_mut()),
            Location::Cookie => pairs::write(parameter, value, route.parameters, &mut cookies)
                .and_then(|()| headers::expect_cookies(&cookies)),
        };
        written.map_err(HttpError::at(Place::of(parameter)))?;
    }
    headers::write_cookies(&cookies, message.headers_mut());
    write_body(route, request, &mut message).map_err(HttpError::at(Place::Body))?;

    let mut target = path::write(route, request)?;
    let parts = path::halves(route).1.into_iter().chain(query.iter().map(|(name, value)| format!("{name}={value}")));
    for (index, part) in parts.enumerate() {
        target.extend([if index == 0 { "?" } else { "&" }, &part]);
    }
    let at_start = |cause: &dyn std::fmt::Display| HttpError::at(Place::Start)(misspelled(cause));
    *message.uri_mut() = target.try_into().map_err(|cause| at_start(&cause))?;
    *message.method_mut() = route.method.parse().map_err(|cause| at_start(&cause))?;
    Ok(message)
}

fn write_body(route: &Route, request: &Node, message: &mut Request<Vec<u8>>) -> Result<(), Error> {
    let mut given = route.bodies.iter().filter_map(|body| Some((body, request.get(body.key)?)));
    let Some((body, value)) = given.next() else { return if route.needs_body { Err(missing_body()) } else { Ok(()) } };
    if let Some((other, _)) = given.find(|(other, _)| other.key != body.key) {
        return Err(misspelled(format_args!(
            "`{}` and `{}` are both set, and a request has one body",
            body.key, other.key
        )));
    }
    let (media_type, bytes) = body::write(body, value)?;
    message.headers_mut().insert(CONTENT_TYPE, headers::value_of(&media_type)?);
    *message.body_mut() = bytes;
    Ok(())
}

fn missing_body() -> Error {
    Error::new(Rule::Required, "it is required, and missing")
}

/// The JSON of the operation's struct, less the parts that have faults.
fn read(
    route: &'static Route,
    method: &Method,
    uri: &Uri,
    headers: &HeaderMap,
    bytes: &[u8],
) -> Result<(Node, Vec<Fault>), HttpError> {
    let mut values = path::read(route, uri.path()).ok_or_else(|| unrouted(false))?;
    if route.method != method.as_str() {
        return Err(unrouted(true));
    }
    let located = |location| Vec::from_iter(route.parameters.iter().filter(|it| it.location == location));
    let query = Pairs::parse(uri.query().unwrap_or_default().split('&'), Escape::Query);
    for (mut pairs, parameters) in
        [(query, located(Location::Query)), (headers::cookies(headers), located(Location::Cookie))]
    {
        values.extend(parameters.iter().copied().zip(pairs.read(&parameters)));
    }
    values.extend(located(Location::Header).into_iter().map(|it| (it, headers::read(it, headers))));

    let (mut members, mut faults) = members_of(values);
    let stated = media::stated(headers);
    match choose_body(route, stated, bytes.is_empty())? {
        Some(body) => match body::read(body, stated, bytes) {
            Ok(value) => members.push((body.key.into(), value)),
            Err(error) => faults.push(Fault { place: Place::Body, error }),
        },
        None if route.needs_body => faults.push(Fault { place: Place::Body, error: missing_body() }),
        None => {}
    }
    Ok((Node::Object(members), faults))
}

/// `None` if the request has no body, or the operation takes none.
fn choose_body(
    route: &'static Route,
    stated: Option<&str>,
    is_empty: bool,
) -> Result<Option<&'static Body>, HttpError> {
    let Some(first) = route.bodies.first() else { return Ok(None) };
    let best = stated.map_or(Some(first), |stated| {
        route
            .bodies
            .iter()
            .rev()
            .filter(|body| media::fit(body, stated).is_some())
            .max_by_key(|body| media::fit(body, stated))
    });
    match best {
        // No text and no bytes are a body too, if a media type says so.
        _ if is_empty => Ok(best.filter(|body| {
            !matches!(body.codec, Codec::Json | Codec::Multipart) && (stated.is_some() || route.needs_body)
        })),
        Some(body) => Ok(Some(body)),
        None => {
            let wanted = Vec::from_iter(route.bodies.iter().map(|body| body.media_type)).join(" or ");
            let error = misspelled(format_args!("its Content-Type has to be {wanted}"));
            Err(HttpError::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, Place::Body, error))
        }
    }
}
