//! `BatchSolve`: many cases in one request, answered in one response.

use prost::Message;
use tonic::Status;

use super::asked::Asked;
use super::call::Call;
use super::context::TINY;
use super::pipeline::Pipeline;
use super::requests::reserve;
use super::solve::NO_ROOM;
use super::wire::Repeated;
use crate::config::CallLimits;
use crate::pool::{Need, SolveWork};

/// About the most that an encoded response takes, apart from its id, its walk and its certificate.
const RESPONSE_BYTES: usize = 160;

/// The number of `BatchSolveRequest.requests`, and the key of `BatchSolveResponse.responses`.
const REQUESTS: u32 = 1;
const RESPONSES_KEY: u8 = 1 << 3 | 2;

pub(super) async fn batch_solve(call: &mut Call) -> Result<(), Status> {
    let Call { context, requests, responses, account } = call;
    // An empty request takes two bytes.
    let request = requests.only(|length, limits| need(length, length / 2, limits)).await?;
    let (length, message, limits) = (request.bytes.len(), request.bytes, requests.limits());
    let found =
        context.scan(length, move |keep_going| Repeated::find(&message, REQUESTS, keep_going));
    let batch = found.await?.0.map_err(|cause| Status::invalid_argument(cause.to_string()))?;
    if batch.len() > limits.max_batch {
        let (cases, most) = (batch.len(), limits.max_batch);
        return Err(Status::resource_exhausted(format!(
            "a batch of {cases} requests is past the limit of {most}; split it, or use Solve"
        )));
    }
    let need = need(length, batch.len(), limits);
    let mut reservation = reserve(request.reservation, requests.quota(), need).await;

    // The cases' bytes are reserved, so each waits only for a place in the caller's queue.
    let (places, place) = (context.quota(), Need { bytes: 0, cases: 1 });
    let mut pipeline = Pipeline::<Box<Asked<SolveWork>>>::new(context);
    // Encoded as they come, which takes a fraction of the generated type's size.
    let mut encoded = Vec::new();
    for case in batch.zip(0..).map(Some).chain([None]) {
        let window = if case.is_some() { context.daemon.startup.queue } else { 0 };
        if let Some((message, index)) = case {
            let mut offer = match message.len() {
                ..=TINY => Asked::try_here(context, limits, index, &message),
                _ => Asked::read_in_pool(context, limits, index, message).await?,
            };
            if offer.output.is_none() {
                offer.work.reservation = Some(places.reserve(place).await);
            }
            pipeline.push(offer, true, account);
            account.take_turns().await;
        }
        while let Some(mut finished) = pipeline.next_past(window).await {
            finished.work.reservation = None;
            let response = Asked::answer(&mut finished, &mut account.tally);
            // The estimate has no room for certificates.
            let certificate = response.certificate.len();
            if certificate > 0 && !reservation.try_grow(certificate) {
                (response.certificate, response.error) = (Vec::new(), NO_ROOM.to_owned());
            }
            encoded.push(RESPONSES_KEY);
            response.encode_length_delimited(&mut encoded).expect("a vector grows");
        }
    }
    reservation.resize(Need { bytes: encoded.len(), cases: 0 });
    responses.push_with(Some(reservation), |bytes| bytes.append(&mut encoded));
    Ok(())
}

/// The message, then the ids and walks, which together are no longer than it, and the rest of the
/// responses.
fn need(length: usize, cases: usize, limits: &CallLimits) -> Need {
    Need { bytes: 2 * length + cases.min(limits.max_batch) * RESPONSE_BYTES, cases: 0 }
}
