//! What the server does.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use exactify_runtime::{HttpError, http};

use crate::api::Issue;
use crate::api::operations::{CreateIssue, ListIssues, Request, create_issue, list_issues};

#[derive(Default)]
pub struct Tracker {
    issues: Mutex<HashMap<String, Vec<Issue>>>,
}

impl Tracker {
    pub fn answer(&self, request: Request) -> Result<http::Response<Vec<u8>>, HttpError> {
        let mut issues = self.issues.lock().unwrap_or_else(PoisonError::into_inner);
        match request {
            Request::CreateIssue(CreateIssue { project, body }) => {
                issues.entry(project).or_default().push(body);
                create_issue::Response::NoContent.to_http()
            }
            Request::ListIssues(ListIssues { project, limit }) => {
                let Some(all) = issues.get(&project) else {
                    return list_issues::Response::NotFound { body: Vec::new() }.to_http();
                };
                let newest = all.iter().rev().take(limit.map_or(30, |limit| limit.get() as usize));
                list_issues::Response::Ok { body: newest.cloned().collect() }.to_http()
            }
        }
    }
}
