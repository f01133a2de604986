//! The operations of a description.

/// The enum of all operations. Each of its variants follows, with the struct that it holds and the enum of its responses.
#[doc(hidden)]
#[macro_export]
macro_rules! __operations {
    ($all:ty; $($variant:ident: $request:ty => $response:ty),*) => {
        impl $all {
            const ROUTES: &'static [&'static _rt::wire::Route] = &[$(<$request as _rt::wire::Routed>::ROUTE),*];

            /// The id of the operation for a method and a path. Of several, it is the one with the most fixed text.
            #[inline]
            pub fn find(method: &rt::http::Method, path: &str) -> Option<&'static str> {
                _rt::wire::find(Self::ROUTES, method, path)
            }

            /// Reads a request for any operation. The error has every fault, and the status to answer with.
            pub fn from_http(request: rt::http::Request<impl AsRef<[u8]>>) -> Result<Self, rt::HttpError> {
                let id = _rt::wire::route_to(Self::ROUTES, request.method(), request.uri().path())?;
                $(if id == <$request as rt::Operation>::ID {
                    return <$request>::from_http(request).map(Self::$variant);
                })*
                unreachable!("each route is that of a variant")
            }

            /// Writes the request, as its operation does.
            #[inline]
            pub fn to_http(&self) -> Result<rt::http::Request<Vec<u8>>, rt::HttpError> {
                match self {
                    $(Self::$variant(request) => request.to_http(),)*
                }
            }
        }

        $(
            impl $request {
                /// Writes the request. Its target is a path and a query, to which you add the server's address.
                #[inline]
                pub fn to_http(&self) -> Result<rt::http::Request<Vec<u8>>, rt::HttpError> {
                    rt::Operation::to_http(self)
                }

                /// Reads a request. The error has every fault with its place, and the status to answer with.
                pub fn from_http(request: rt::http::Request<impl AsRef<[u8]>>) -> Result<Self, rt::HttpError> {
                    rt::Operation::from_http(request)
                }
            }

            impl $response {
                /// Writes the response.
                #[inline]
                pub fn to_http(&self) -> Result<rt::http::Response<Vec<u8>>, rt::HttpError> {
                    rt::OperationResponse::to_http(self)
                }

                /// Reads a response, as the variant for its status and its media type.
                pub fn from_http(response: rt::http::Response<impl AsRef<[u8]>>) -> Result<Self, rt::HttpError> {
                    rt::OperationResponse::from_http(response)
                }
            }
        )*
    };
}
