//! What a new feature starts with: its first document, and the file that the layout's own tool
//! keeps its state in.

use base::time::Time;
use base::{Error, Result};
use bstr::ByteSlice;
use frame::input;
use project::layout::{KIRO, cc_sdd, openspec};
use project::{Project, Role};

pub struct FirstFiles {
    /// The role of the first document, and its template.
    document: Option<(Role, Vec<u8>)>,
    state: Option<State>,
}

enum State {
    OpenSpec { schema: String },
    CcSdd { template: Vec<u8> },
}

impl FirstFiles {
    pub fn read(project: &Project) -> Result<Self> {
        let (layout, schema) = project.layout_for_new()?;
        let is_required = |role: &Role| {
            let is_own = layout.patterns(*role).first().is_some_and(|pattern| pattern.has_name());
            is_own && !layout.optional_roles.contains(role)
        };
        let role = Role::ALL.into_iter().find(is_required).unwrap_or(Role::Tasks);
        let name = layout.patterns(role)[0].inside;
        let mut text = project.template_of(layout, Some(role), name)?.map(|found| found.content);
        let mut state = schema.map(|schema| State::OpenSpec { schema });
        let templates = project.templates_dir(layout);
        if *layout == KIRO
            && let Some(template) = input::try_read_text(&templates.join(cc_sdd::STATE_TEMPLATE))?
        {
            state = Some(State::CcSdd { template });
            text = input::try_read_text(&templates.join(cc_sdd::FIRST_DRAFT))?.or(text);
        }
        // OpenSpec would call the document done, and go on to the next.
        let is_left_out = layout.takes_any_file && (text.is_none() || !layout.artifacts.is_empty());
        let document = (!is_left_out).then(|| (role, text.unwrap_or_default()));
        Ok(Self { document, state })
    }

    /// The role and the text of the first document, if there is to be one.
    pub fn document(&self, description: &str) -> Result<Option<(Role, Vec<u8>)>> {
        let Some((role, text)) = &self.document else { return Ok(None) };
        Ok(Some(match self.state {
            Some(State::CcSdd { .. }) => {
                (*role, filled(text, cc_sdd::DESCRIPTION_FIELD, description)?)
            }
            _ => (*role, text.clone()),
        }))
    }

    /// The name and the text of the state file of the feature `id`.
    pub fn state(&self, id: &str) -> Result<Option<(String, Vec<u8>)>> {
        let now = Time::now();
        Ok(match &self.state {
            None => None,
            Some(State::OpenSpec { schema }) => {
                let text = format!("schema: {schema}\ncreated: {}\n", now.date());
                Some((openspec::CHANGE_FILE.into(), text.into_bytes()))
            }
            Some(State::CcSdd { template }) => {
                let text =
                    template.replace("{{TIMESTAMP}}", now.rfc3339()).replace("{{LANG_CODE}}", "en");
                // The field stands in a JSON string, and a slug has no control characters.
                let name = id.replace('\\', r"\\").replace('"', "\\\"");
                Some((cc_sdd::STATE_FILE.into(), filled(&text, "{{FEATURE_NAME}}", &name)?))
            }
        })
    }
}

fn filled(text: &[u8], field: &str, value: &str) -> Result<Vec<u8>> {
    if (text.find_iter(field).count() * value.len()) as u64 > base::MAX_BYTES {
        return Err(Error::bad(format!("the text for {field} is too long")));
    }
    Ok(text.replace(field, value))
}
