//! The two envelopes: Karmada's [`ResourceInterpreterContext`] and Kubernetes' [`AdmissionReview`].
//!
//! [`ResourceInterpreterContext`]: https://pkg.go.dev/github.com/karmada-io/karmada/pkg/apis/config/v1alpha1#ResourceInterpreterContext
//! [`AdmissionReview`]: https://pkg.go.dev/k8s.io/api/admission/v1#AdmissionReview

mod request;
mod response;

pub(crate) use request::{Action, Envelope, Request, Unreadable};
pub(crate) use response::{Response, Review};
